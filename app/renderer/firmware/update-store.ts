import { defineStore } from 'pinia';
import { shallowReactive } from 'vue';
import type { UpdateRecord } from '../../api/records.ts';
import { call } from '../connection/engine.ts';
import { type Action, useAction } from '../connection/use-action.ts';

/** Each board's update, whose outcome waits here if the user has gone elsewhere meanwhile. */
export const useUpdates = defineStore('updates', () => {
  const actions = new Map<string, Action<[sha256: string]>>();
  const outcomes = shallowReactive(new Map<string, UpdateRecord>());

  function of(boardId: string): Action<[sha256: string]> {
    const action =
      actions.get(boardId) ??
      useAction(async (sha256: string) => {
        outcomes.delete(boardId);
        outcomes.set(boardId, await call('updates.run', { boardId, sha256 }));
      });
    actions.set(boardId, action);
    return action;
  }

  return { of, outcomes };
});
