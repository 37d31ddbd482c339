import { useIntervalFn } from '@vueuse/core';
import { computed, type Ref, shallowRef, watch } from 'vue';
import type { Span } from '../../api/heap-comparison.ts';
import type { HeapHistory, HeapReading } from '../../api/telemetry-records.ts';
import { call, useBoardEvent } from '../connection/engine.ts';
import { type Query, useQuery } from '../connection/use-query.ts';
import { type Range, RANGES } from './ranges.ts';
import { extend } from './series.ts';

const MAX_POINTS = 1000;

interface Heap {
  history: Query<HeapHistory>;
  reading: Query<HeapReading>;
  /** A range ends now, and moves on whether or not samples come. A span stays where it is. */
  view: Ref<Range | Span>;
  span: Readonly<Ref<Span>>;
}

export function useHeap(boardId: string, isLive: () => boolean, bootedAt: () => number | null): Heap {
  const view = shallowRef<Range | Span>('fiveMinutes');
  const until = shallowRef(Date.now());
  const isMoving = (): boolean => typeof view.value === 'string';
  const spanAt = (now: number): Span =>
    typeof view.value === 'string' ? [now - RANGES[view.value], now] : view.value;
  const history = useQuery(
    () => {
      const [from, to] = spanAt(Date.now());
      return call('heap.history', { boardId, from, to, maxPoints: MAX_POINTS });
    },
    () => view.value,
  );
  const reading = useQuery(() => call('heap.read', { boardId }), isLive);

  useBoardEvent('heap.sampled', boardId, (samples) => {
    until.value = Date.now();
    reading.reload();
    if (!isMoving()) return;
    if (history.data.value) history.data.value = extend(history.data.value, samples);
    // A backlog belongs before the end of the line.
    if (samples.points.length > 1 || samples.marks.length > 0) history.reload();
  });
  watch(bootedAt, history.reload);
  useIntervalFn(() => (until.value = Date.now()), 1000);
  // Folds the live samples into the range's own steps, so that they do not pile up.
  useIntervalFn(history.reload, RANGES.minute);

  return { history, reading, view, span: computed(() => spanAt(until.value)) };
}
