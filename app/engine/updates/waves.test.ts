import { expect, test } from 'vitest';
import { parseHours } from '../../api/rollouts.ts';
import { isWithin, nextWave } from './waves.ts';

test.for([
  ['one board is not watched', [0, 1, 1, null], [1, 0]],
  ['unless the user asks', [0, 1, 1, 5], [1, 5000]],
  ['a canary is watched', [0, 24, 24, null], [1, 60_000]],
  ['also for the sake of offline boards', [0, 1, 6, null], [1, 60_000]],
  ['the second wave', [1, 23, 23, null], [4, 60_000]],
  ['the fourth wave', [21, 279, 279, null], [64, 60_000]],
  ['the last wave in reach is not watched', [21, 4, 9, null], [4, 0]],
])('%s', ([, [proven, ready, waiting, watchSeconds], [size, watchMs]]) => {
  expect(nextWave({ proven, ready, waiting, watchSeconds })).toEqual({ size, watchMs });
});

test.for([
  ['22:00-06:00', '21:59', false],
  ['22:00-06:00', '22:00', true],
  ['22 – 6', '05:59', true],
  ['22-6', '06:00', false],
  ['9.30-24:00', '23:59', true],
  ['9:30-17', '09:29', false],
])('the hours %s at %s', ([span, time, within]) => {
  expect(parseHours(span)).not.toBe(null);
  expect(isWithin(parseHours(span), new Date(`2026-03-18T${time}`))).toBe(within);
});

test('what is no span of hours is refused', () => {
  for (const text of ['', '22', '6-6', '0-24', '25-3', '1:60-3', '1-2-3', '10pm-6am'])
    expect(parseHours(text)).toBe(null);
});
