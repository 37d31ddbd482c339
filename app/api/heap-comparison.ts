import type { HeapHistory } from './records.ts';
import type { HeapRegion } from './telemetry-records.ts';

export type Span = [from: number, to: number];

export const STEPS = 120;
const BOARDS_PER_VERSION = 20;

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

const stepOf = ([from, to]: Span): number => Math.ceil((to - from) / STEPS);

export function stepTimes(span: Span): number[] {
  const step = stepOf(span);
  return Array.from({ length: STEPS + 1 }, (_, index) => (Math.floor(span[0] / step) + index) * step);
}

/** The median of the boards at each step. What a board had free before its last update is not its version's. */
export function medians(
  histories: HeapHistory[],
  region: HeapRegion,
  span: Span,
  sinceUpdate: boolean,
): (number | null)[] {
  const step = stepOf(span);
  const points = histories.flatMap(({ points: all, marks }) => {
    const running = marks.findLast(({ version }) => version !== undefined)?.version;
    const updates = marks.filter(
      ({ kind, version }) => version !== undefined && (kind === 'update' || version !== running),
    );
    const since = sinceUpdate ? (updates.at(-1)?.at ?? 0) : 0;
    return all.filter(({ at }) => at >= since);
  });
  const byStep = Map.groupBy(points, ({ at }) => Math.floor(at / step) * step);
  return stepTimes(span).map((at) => {
    const values = (byStep.get(at) ?? []).map((point) => point[`${region}Free`]).sort((a, b) => a - b);
    return values[Math.floor((values.length - 1) / 2)] ?? null;
  });
}
