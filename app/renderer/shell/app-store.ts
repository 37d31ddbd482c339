import { defineStore } from 'pinia';
import { computed, shallowRef } from 'vue';
import { type Tab, useTab } from '../board/tab-store.ts';
import { call, useEvent } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useQuery } from '../connection/use-query.ts';
import { useFleet } from '../fleet/fleet-store.ts';
import { useChoice } from '../shared/use-choice.ts';
import type { DialogName } from './dialogs.ts';
import { PAGE_NAMES } from './pages.ts';

export const useApp = defineStore('app', () => {
  const { data: info, reload: reloadInfo } = useQuery(() => call('app.info', {}));
  // Otherwise the demo's boards could pass for the user's own, until this has loaded.
  useEvent('app.switched', () => (info.value = null));
  const isDemo = computed(() => info.value?.demo === true);
  const switchDemo = useAction((method: 'demo.enter' | 'demo.leave') => call(method, {}));
  const dialog = shallowRef<DialogName | null>(null);
  const page = useChoice('page', PAGE_NAMES, 'fleet');

  function showBoard(boardId: string, tab?: Tab): void {
    page.value = 'fleet';
    useFleet().select(boardId);
    if (tab) useTab().current = tab;
  }

  return { info, reloadInfo, isDemo, switchDemo, dialog, page, showBoard };
});
