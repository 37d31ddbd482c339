import { defineStore } from 'pinia';
import { computed, shallowRef } from 'vue';
import type { Rollout } from '../../api/rollouts.ts';
import { call, useEvent } from '../connection/engine.ts';
import { useQuery } from '../connection/use-query.ts';

export const useRollouts = defineStore('rollouts', () => {
  const { data: listed, error, reload } = useQuery(() => call('rollouts.list', {}));
  const all = computed<Rollout[]>(() => listed.value ?? []);
  /** Null shows the library. */
  const selectedId = shallowRef<number | null>(null);

  useEvent('rollouts.changed', (changed) => {
    const others = all.value.filter(({ id }) => id !== changed.id);
    listed.value = [changed, ...others].sort((a, b) => b.id - a.id);
  });
  useEvent('app.switched', () => (selectedId.value = null));

  return { all, error, reload, selectedId };
});
