import type { Span } from '../../api/heap-comparison.ts';

const MINUTE = 60_000;
export const RANGES = {
  minute: MINUTE,
  fiveMinutes: 5 * MINUTE,
  hour: 60 * MINUTE,
  day: 1440 * MINUTE,
  week: 10_080 * MINUTE,
  month: 43_200 * MINUTE,
};
export type Range = keyof typeof RANGES;
export const RANGE_NAMES = Object.keys(RANGES) as Range[];

const SHORTEST_MS = 10_000;

/** Scales a span about a time within it, keeping it to what can have been recorded. */
export function zoomed([from, to]: Span, factor: number, now: number, about = (from + to) / 2): Span {
  const length = Math.min(RANGES.month, Math.max(SHORTEST_MS, (to - from) * factor));
  const end = Math.min(now, about + (length * (to - about)) / (to - from));
  return [Math.round(end - length), Math.round(end)];
}
