import { useDocumentVisibility, useIntervalFn } from '@vueuse/core';
import { watch } from 'vue';
import { call } from '../connection/engine.ts';
import { useQuery } from '../connection/use-query.ts';
import { useFleet } from './fleet-store.ts';
import { useList } from './list-store.ts';

const POLL_MS = 5000;

/** One call for the whole fleet, and none while nobody sees the answer. It is not on the way to the first rows. */
export function useVitals(isShown: () => boolean): void {
  const [fleet, list] = [useFleet(), useList()];
  const visibility = useDocumentVisibility();
  const { data, reload } = useQuery(
    () => call('fleet.vitals', {}),
    () => isShown() && visibility.value === 'visible' && fleet.isLoaded,
  );
  watch(data, (vitals) => (list.vitals = vitals ?? {}));
  useIntervalFn(reload, POLL_MS);
}
