import { defineStore } from 'pinia';
import { computed } from 'vue';
import { call, useEvent } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useQuery } from '../connection/use-query.ts';

export const useAlerts = defineStore('alerts', () => {
  const { data: all, error, reload } = useQuery(() => call('alerts.list', {}));
  useEvent('alerts.changed', reload);
  useEvent('memory.erased', reload);
  const open = computed(
    () => all.value?.filter(({ endedAt, dismissed }) => endedAt === null && !dismissed) ?? [],
  );
  const dismiss = useAction((ids: number[]) => call('alerts.dismiss', { ids }));
  return { all, open, error, reload, dismiss };
});
