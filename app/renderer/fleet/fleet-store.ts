import { defineStore } from 'pinia';
import { computed, shallowRef } from 'vue';
import { call, connection, useEvent } from '../connection/engine.ts';
import { useQuery } from '../connection/use-query.ts';
import { type ShownBoard, withoutEngine } from './board-state.ts';

export const useFleet = defineStore('fleet', () => {
  const { data: listed, error, reload } = useQuery(() => call('fleet.list', {}));

  useEvent('fleet.changed', ({ boards, removedIds }) => {
    if (!listed.value) return;
    const byId = new Map([...listed.value, ...boards].map((board) => [board.id, board]));
    for (const id of removedIds) byId.delete(id);
    listed.value = [...byId.values()];
  });
  // Another engine has other boards, and the last one's statuses prove nothing.
  useEvent('app.switched', () => (listed.value = null));

  const boards = computed<ShownBoard[]>(() => {
    const all = listed.value ?? [];
    return connection.value === 'open' ? all : all.map(withoutEngine);
  });
  const isLoaded = computed(() => listed.value !== null);

  const selectedId = shallowRef<string | null>(null);
  const selected = computed(() => boards.value.find(({ id }) => id === selectedId.value) ?? null);

  function select(id: string | null): void {
    selectedId.value = id;
  }

  return { boards, isLoaded, error, reload, selected, select };
});
