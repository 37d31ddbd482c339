import { defineStore } from 'pinia';
import { shallowRef } from 'vue';
import { useApp } from '../shell/app-store.ts';

/** The moment at which the next log view opens, in place of its newest line. */
export const useLogFocus = defineStore('log-focus', () => {
  const pending = shallowRef<number | null>(null);

  function show(boardId: string, at: number): void {
    pending.value = at;
    useApp().showBoard(boardId, 'logs');
  }

  function take(): number | null {
    const at = pending.value;
    pending.value = null;
    return at;
  }

  return { show, take };
});
