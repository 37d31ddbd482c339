import { useLocalStorage } from '@vueuse/core';
import { defineStore } from 'pinia';
import { type Ref, shallowRef } from 'vue';
import { useEvent } from '../connection/engine.ts';
import { useApp } from '../shell/app-store.ts';

export interface Draft {
  boardId: string;
  path: string;
  text: string;
  /** The version that the edit began from; null for a new file. */
  baseSha256: string | null;
}

/** Unsaved edits. They outlast their pane, and, but for the demo's, the window too. */
export const useDrafts = defineStore('drafts', () => {
  const app = useApp();
  const kept = useLocalStorage<Draft[]>('fileDrafts', [], { shallow: true });
  const passing = shallowRef<Draft[]>([]);
  const drafts = (): Ref<Draft[]> => (app.isDemo ? passing : kept);

  const of = (boardId: string): Draft[] => drafts().value.filter((draft) => draft.boardId === boardId);
  const find = (boardId: string, path: string): Draft | undefined =>
    of(boardId).find((draft) => draft.path === path);

  function discard(boardId: string, path: string): void {
    const unwanted = find(boardId, path);
    drafts().value = drafts().value.filter((draft) => draft !== unwanted);
  }

  function keep(draft: Draft): void {
    discard(draft.boardId, draft.path);
    drafts().value = [...drafts().value, draft];
  }

  useEvent('memory.erased', ({ erasedId }) => of(erasedId).forEach(({ path }) => discard(erasedId, path)));

  return { of, find, keep, discard };
});
