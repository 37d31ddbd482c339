import { defineStore } from 'pinia';
import { shallowReactive } from 'vue';

/** Each board's unsaved values by key. They may be secrets, so they are kept in memory alone. */
export const useSettingEdits = defineStore('settingEdits', () => {
  const byBoard = new Map<string, Map<string, string>>();

  function of(boardId: string): Map<string, string> {
    const edits = byBoard.get(boardId) ?? shallowReactive(new Map<string, string>());
    byBoard.set(boardId, edits);
    return edits;
  }

  return { of };
});
