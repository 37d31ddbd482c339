import { useIntervalFn } from '@vueuse/core';
import { type ShallowRef, shallowRef } from 'vue';
import { type ErrorData, toErrorData } from '../../api/errors.ts';
import type { GpioResults } from '../../api/gpio.ts';
import type { Params } from '../../api/methods.ts';
import type { Pin } from '../../api/records.ts';
import { call, useBoardEvent } from '../connection/engine.ts';
import { type Query, useQuery } from '../connection/use-query.ts';

/** A board reports the outputs that it sets, but not the inputs that change by themselves. */
const POLL_MS = 1000;

type Change = Exclude<keyof GpioResults, 'gpio.list'>;
export type ChangePin = <M extends Change>(method: M, params: Omit<Params<M>, 'boardId'>) => Promise<void>;

interface Pins extends Query<Pin[]> {
  change: ChangePin;
  changeError: ShallowRef<ErrorData | null>;
}

export function usePins(boardId: string, isAvailable: () => boolean): Pins {
  const query = useQuery(() => call('gpio.list', { boardId }), isAvailable);
  const changeError = shallowRef<ErrorData | null>(null);

  function show(changed: Pin): void {
    query.data.value = query.data.value?.map((pin) => (pin.pin === changed.pin ? changed : pin)) ?? null;
  }

  // Every click is sent, also while another is on its way: a dropped "low" would leave a relay on.
  const change: ChangePin = async (method, params) => {
    changeError.value = null;
    try {
      show(await call(method, { boardId, ...params } as Params<typeof method>));
    } catch (error) {
      changeError.value = toErrorData(error);
    }
  };

  useBoardEvent('gpio.changed', boardId, ({ pin }) => show(pin));
  useIntervalFn(() => {
    if (!document.hidden) query.reload();
  }, POLL_MS);

  return { ...query, change, changeError };
}
