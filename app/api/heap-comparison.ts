import type { HeapRegion } from './telemetry-records.ts';

export type Span = [from: number, to: number];

const STEPS = 120;
const BOARDS_PER_VERSION = 20;

/** What was free at each of `stepTimes`. */
export type ComparedLine = Record<HeapRegion, (number | null)[]>;

export interface Line {
  label: string;
  boardIds: string[];
}

/** A line for each board, or for each version with some of the boards that run it, the most common first. */
export function toLines(
  boards: { id: string; name: string; version: string | null }[],
  by: 'board' | 'version',
): Line[] {
  if (by === 'board') return boards.map(({ id, name }) => ({ label: name, boardIds: [id] }));
  return [...Map.groupBy(boards, ({ version }) => version ?? '')]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([label, members]) => ({
      label,
      boardIds: members.slice(0, BOARDS_PER_VERSION).map(({ id }) => id),
    }));
}

export function stepTimes([from, to]: Span): number[] {
  const step = Math.max(1, Math.ceil((to - from) / STEPS));
  return Array.from({ length: STEPS + 1 }, (_, index) => (Math.floor(from / step) + index) * step);
}
