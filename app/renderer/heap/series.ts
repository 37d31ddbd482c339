import type { HeapHistory, HeapMark, HeapPoint, HeapRegion } from '../../api/telemetry-records.ts';

type Values = (number | null)[];

export const REGIONS: HeapRegion[] = ['internal', 'psram'];

export const isBoot = ({ kind }: HeapMark): boolean => !kind.startsWith('turn');

/** Times and values for a graph. A null keeps a line from bridging a silence or a reboot. */
export function toSeries(
  { points, marks, maxStepMs }: HeapHistory,
  region: HeapRegion,
): [times: number[], free: Values, peak: Values, lowest: Values, largest: Values] {
  const boots = marks.filter(isBoot);
  const isBroken = (from: number, to: number): boolean =>
    to - from > maxStepMs || boots.some(({ at }) => at > from && at <= to);
  const rows = points.flatMap((point, index): (Partial<HeapPoint> & { at: number })[] => {
    const previous = points[index - 1]?.at;
    return previous !== undefined && isBroken(previous, point.at)
      ? [{ at: (previous + point.at) / 2 }, point]
      : [point];
  });
  const values = (figure: 'Free' | 'Peak' | 'Lowest' | 'Largest'): Values =>
    rows.map((row) => row[`${region}${figure}`] ?? null);
  const known = (all: Values): Values => all.map((bytes) => (bytes === 0 ? null : bytes));
  return [
    rows.map(({ at }) => at),
    values('Free'),
    values('Peak'),
    known(values('Lowest')),
    known(values('Largest')),
  ];
}

/** Adds live samples to a history, which may already hold some of them. */
export function extend(history: HeapHistory, live: { points: HeapPoint[]; marks: HeapMark[] }): HeapHistory {
  const end = history.points.at(-1)?.at ?? -Infinity;
  const isKnown = (mark: HeapMark): boolean =>
    history.marks.some(({ at, kind }) => at === mark.at && kind === mark.kind);
  return {
    ...history,
    points: [...history.points, ...live.points.filter(({ at }) => at > end)],
    marks: [...history.marks, ...live.marks.filter((mark) => !isKnown(mark))],
  };
}

/** Each turn's start and end. One whose end is not on record is given no length. */
export function turnSpans(marks: HeapMark[]): [from: number, to: number][] {
  const ordered = marks.toSorted((a, b) => a.at - b.at);
  return ordered.flatMap(({ at, kind }, index) => {
    const next = ordered[index + 1];
    return kind === 'turn-start' ? [[at, next?.kind === 'turn-end' ? next.at : at]] : [];
  });
}
