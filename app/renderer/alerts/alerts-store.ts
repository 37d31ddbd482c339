import { defineStore } from 'pinia';
import { computed } from 'vue';
import type { Alert } from '../../api/telemetry-records.ts';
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
  /** What still ails each board. That one is offline is its status. */
  const byBoard = computed(
    () =>
      new Map(
        open.value
          .filter(({ kind }) => kind !== 'offline')
          .flatMap((alert) =>
            alert.boards
              .filter(({ endedAt }) => endedAt === null)
              .map((board): [string, Alert] => [board.boardId, { ...alert, boards: [board] }]),
          ),
      ),
  );
  const dismiss = useAction((ids: number[]) => call('alerts.dismiss', { ids }));
  return { all, open, byBoard, error, reload, dismiss };
});
