import { useIntervalFn } from '@vueuse/core';
import { type Ref, shallowRef } from 'vue';
import type { HeapHistory, HeapReading } from '../../api/records.ts';
import { call, useBoardEvent } from '../connection/engine.ts';
import { type Query, useQuery } from '../connection/use-query.ts';
import { extend } from './series.ts';

const MINUTE = 60_000;
export const RANGES = {
  minute: MINUTE,
  fiveMinutes: 5 * MINUTE,
  hour: 60 * MINUTE,
  day: 1440 * MINUTE,
  week: 10_080 * MINUTE,
};
export type Range = keyof typeof RANGES;

const MAX_POINTS = 1000;

interface Heap {
  history: Query<HeapHistory>;
  reading: Query<HeapReading>;
  /** The graph's right edge, which moves on whether or not samples come. */
  until: Ref<number>;
}

export function useHeap(boardId: string, range: Ref<Range>, isLive: () => boolean): Heap {
  const until = shallowRef(Date.now());
  const history = useQuery(
    () => {
      const now = Date.now();
      return call('heap.history', {
        boardId,
        from: now - RANGES[range.value],
        to: now,
        maxPoints: MAX_POINTS,
      });
    },
    () => range.value,
  );
  const reading = useQuery(() => call('heap.read', { boardId }), isLive);

  useBoardEvent('heap.sampled', boardId, (samples) => {
    until.value = Date.now();
    reading.reload();
    if (history.data.value) history.data.value = extend(history.data.value, samples);
    // A backlog belongs before the end of the line, and a boot may have moved it.
    if (samples.points.length > 1 || samples.marks.length > 0) history.reload();
  });
  useIntervalFn(() => (until.value = Date.now()), 1000);
  // Folds the live samples into the range's own steps, so that they do not pile up.
  useIntervalFn(history.reload, MINUTE);

  return { history, reading, until };
}
