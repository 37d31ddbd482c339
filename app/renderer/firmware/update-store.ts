import { defineStore } from 'pinia';
import { shallowReactive } from 'vue';
import { call, useEvent } from '../connection/engine.ts';
import { type Action, useAction } from '../connection/use-action.ts';

/** The rollout that was started from each board's own page, whose outcome waits if the user has gone elsewhere. */
export const useUpdates = defineStore('updates', () => {
  const actions = new Map<string, Action<[sha256: string]>>();
  const rolloutIds = shallowReactive(new Map<string, number>());
  useEvent('app.switched', () => rolloutIds.clear());

  function of(boardId: string): Action<[sha256: string]> {
    const action =
      actions.get(boardId) ??
      useAction(async (sha256: string) => {
        rolloutIds.set(boardId, (await call('rollouts.start', { sha256, boardIds: [boardId] })).id);
      });
    actions.set(boardId, action);
    return action;
  }

  return { of, rolloutIds };
});
