import { defineStore } from 'pinia';
import { computed, shallowRef, watch } from 'vue';
import { call, connection, useEvent } from '../connection/engine.ts';
import { useQuery } from '../connection/use-query.ts';
import { type ShownBoard, withoutEngine } from './board-state.ts';

export const useFleet = defineStore('fleet', () => {
  const { data: listed, error } = useQuery(() => call('fleet.list', {}));

  // After a reconnection, the statuses from before it count for nothing until the list is loaded anew.
  const isCurrent = shallowRef(false);
  watch(connection, () => (isCurrent.value = false), { flush: 'sync' });
  watch(listed, () => (isCurrent.value = true), { flush: 'sync' });

  useEvent('fleet.changed', ({ boards, removedIds }) => {
    if (!listed.value || !isCurrent.value) return;
    const merged = new Map([...listed.value, ...boards].map((board) => [board.id, board]));
    for (const id of removedIds) merged.delete(id);
    listed.value = [...merged.values()];
  });
  // Another engine has other boards, and the last one's statuses prove nothing.
  useEvent('app.switched', () => (listed.value = null));

  const boards = computed<ShownBoard[]>(() => {
    const all = listed.value ?? [];
    return isCurrent.value ? all : all.map(withoutEngine);
  });
  const byId = computed(() => new Map(boards.value.map((board) => [board.id, board])));
  const adopted = computed(() => boards.value.filter((board) => board.adopted));
  const besides = (id?: string): ShownBoard[] => adopted.value.filter((board) => board.id !== id);
  /** A board that has left the fleet goes by its id. A getter, as Pinia builds hooks for each call of an action. */
  const nameOf = computed(
    () =>
      (id: string): string =>
        byId.value.get(id)?.name ?? id,
  );
  const isLoaded = computed(() => listed.value !== null);

  const selectedId = shallowRef<string | null>(null);
  const selected = computed(() => byId.value.get(selectedId.value ?? '') ?? null);
  // A stock board's provisional id gives way to another, once its MAC or its second way in is known.
  watch(selected, (now, before) => {
    if (now || before?.kind !== 'stock' || before.id !== selectedId.value) return;
    const isHeir = ({ port, address }: ShownBoard): boolean =>
      (port !== null && port === before.port) || (address !== null && address === before.address);
    selectedId.value = boards.value.find(isHeir)?.id ?? before.id;
  });
  /** A board of this engine has been opened, whether or not it still is. */
  const hasSelected = shallowRef(false);
  useEvent('app.switched', () => (hasSelected.value = false));

  function select(id: string | null): void {
    selectedId.value = id;
    hasSelected.value = true;
  }

  return { boards, adopted, besides, byId, nameOf, isLoaded, error, selected, hasSelected, select };
});
