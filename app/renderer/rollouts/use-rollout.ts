import { useThrottleFn } from '@vueuse/core';
import { computed, type ComputedRef } from 'vue';
import type { RolloutDetail } from '../../api/rollouts.ts';
import { call, useEvent } from '../connection/engine.ts';
import { type Query, useQuery } from '../connection/use-query.ts';

const REFRESH_MS = 250;

/** A rollout with its boards, kept up to date. */
export function useRollout(
  id: () => number | null,
): { rollout: ComputedRef<RolloutDetail | null> } & Omit<Query<RolloutDetail>, 'data'> {
  const { data, error, reload } = useQuery(() => call('rollouts.get', { id: id() ?? 0 }), id);
  const refresh = useThrottleFn(reload, REFRESH_MS, true);
  useEvent('rollouts.changed', (changed) => {
    if (changed.id === id()) void refresh();
  });
  return { rollout: computed(() => (data.value?.id === id() ? data.value : null)), error, reload };
}
