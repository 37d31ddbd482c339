import { useIntervalFn } from '@vueuse/core';
import { type ShallowRef, shallowRef } from 'vue';
import { type ErrorData, toErrorData } from '../../api/errors.ts';
import type { Pin } from '../../api/records.ts';
import { call, useBoardEvent } from '../connection/engine.ts';
import { type Query, useQuery } from '../connection/use-query.ts';

/** A board reports the outputs that it sets, but not the inputs that change by themselves. */
const POLL_MS = 1000;

interface Pins extends Query<Pin[]> {
  set: (pin: number, level: 0 | 1 | null) => Promise<void>;
  setError: ShallowRef<ErrorData | null>;
}

export function usePins(boardId: string, isAvailable: () => boolean): Pins {
  const query = useQuery(() => call('gpio.list', { boardId }), isAvailable);
  const setError = shallowRef<ErrorData | null>(null);

  function show(changed: Pin): void {
    query.data.value = query.data.value?.map((pin) => (pin.pin === changed.pin ? changed : pin)) ?? null;
  }

  // Every click is sent, also while another is on its way: a dropped "low" would leave a relay on.
  async function set(pin: number, level: 0 | 1 | null): Promise<void> {
    setError.value = null;
    try {
      show(await call('gpio.set', { boardId, pin, level }));
    } catch (error) {
      setError.value = toErrorData(error);
    }
  }

  useBoardEvent('gpio.changed', boardId, ({ pin }) => show(pin));
  useIntervalFn(() => {
    if (!document.hidden) query.reload();
  }, POLL_MS);

  return { ...query, set, setError };
}
