import type { HeapHistory, HeapMark, HeapPoint } from '../../api/records.ts';

export type Region = 'internal' | 'psram';

/** Times and values for a graph. A null keeps the line from bridging a silence or a reboot. */
export function toSeries(
  { points, marks, maxStepMs }: HeapHistory,
  region: Region,
): [number[], (number | null)[]] {
  const boots = marks.filter(({ kind }) => !kind.startsWith('turn'));
  const isBroken = (from: number, to: number): boolean =>
    to - from > maxStepMs || boots.some(({ at }) => at > from && at <= to);
  const times: number[] = [];
  const values: (number | null)[] = [];
  for (const point of points) {
    const previous = times.at(-1);
    if (previous !== undefined && isBroken(previous, point.at)) {
      times.push((previous + point.at) / 2);
      values.push(null);
    }
    times.push(point.at);
    values.push(point[`${region}Free`]);
  }
  return [times, values];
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
