import { expect, test } from 'vitest';
import { believedTime, nextReading } from './cautious-clock.ts';

const DAY = 86_400_000;

/** The day that is believed after the clock has shown each of these, with the engine off in between. */
const believed = (...days: number[]) =>
  believedTime(days.reduce((last, day) => nextReading(last, day * DAY, 0), { at: 0, leaps: [] })) / DAY;

test('nights count at once, and a longer leap after a week', () => {
  expect(believed(1, 2, 3)).toBe(3);
  expect(believed(365, 366)).toBe(1);
  expect(believed(365, 366, 367, 368, 369, 370, 371, 372)).toBe(372);
});

test('a clock that is put right is believed again, and one that is set back makes nothing older', () => {
  expect(believed(365, 1)).toBe(1);
  expect(believed(-365)).toBe(-365);
  expect(believed(-365, 0)).toBeLessThanOrEqual(0);
});

test('someone who starts the app once a fortnight is one visit behind, and no more', () => {
  expect(believed(14, 28, 42, 56)).toBe(42);
});
