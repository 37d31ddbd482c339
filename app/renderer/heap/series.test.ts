import { expect, test } from 'vitest';
import { extend, toSeries, turnSpans } from './series.ts';

const point = (at) => ({ at, internalFree: at + 1, psramFree: at + 2 });

test('the line breaks only between points that are further apart than a step', () => {
  const history = { points: [0, 10, 21].map(point), marks: [], maxStepMs: 10 };
  expect(toSeries(history, 'internal')[1]).toEqual([1, 11, null, 22]);
  expect(toSeries(history, 'psram')[1]).toEqual([2, 12, null, 23]);
});

test('the line breaks at a reboot, however quick', () => {
  const history = { points: [0, 5, 10].map(point), marks: [{ at: 3, kind: 'boot' }], maxStepMs: 10 };
  expect(toSeries(history, 'internal')[1]).toEqual([1, null, 6, 11]);
});

test('live samples that the history already holds are not drawn twice', () => {
  const marks = [{ at: 10, kind: 'boot' }];
  const extended = extend(
    { points: [0, 10].map(point), marks, maxStepMs: 10 },
    { points: [10, 20].map(point), marks },
  );
  expect(extended).toEqual({ points: [0, 10, 20].map(point), marks, maxStepMs: 10 });
});

test('a turn that a reboot cut off does not stretch to the next turn', () => {
  const kinds = ['turn-start', 'boot', 'turn-start', 'turn-end'];
  expect(turnSpans(kinds.map((kind, at) => ({ at, kind })))).toEqual([
    [0, 0],
    [2, 3],
  ]);
});
