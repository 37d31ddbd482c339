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
    const byId = new Map([...listed.value, ...boards].map((board) => [board.id, board]));
    for (const id of removedIds) byId.delete(id);
    listed.value = [...byId.values()];
  });
  // Another engine has other boards, and the last one's statuses prove nothing.
  useEvent('app.switched', () => (listed.value = null));

  const boards = computed<ShownBoard[]>(() => {
    const all = listed.value ?? [];
    return isCurrent.value ? all : all.map(withoutEngine);
  });
  const isLoaded = computed(() => listed.value !== null);

  const selectedId = shallowRef<string | null>(null);
  const selected = computed(() => boards.value.find(({ id }) => id === selectedId.value) ?? null);

  function select(id: string | null): void {
    selectedId.value = id;
  }

  return { boards, isLoaded, error, selected, select };
});
