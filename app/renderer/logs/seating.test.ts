import { expect, test } from 'vitest';
import { createSeating } from './seating.ts';

test('a line keeps its row while in view, and new lines take the rows of those that left', () => {
  const seat = createSeating();
  const rowsOf = (...ids: number[]) => [...seat(ids).values()];
  expect(rowsOf(10, 11, 12)).toEqual([0, 1, 2]);
  expect(rowsOf(11, 12, 15)).toEqual([1, 2, 0]);
  expect(rowsOf(9, 10, 11, 12)).toEqual([0, 3, 1, 2]);
  expect(rowsOf(500, 501, 502, 503)).toEqual([0, 3, 1, 2]);
});
