import { useDocumentVisibility } from '@vueuse/core';
import { onScopeDispose } from 'vue';
import { call } from '../connection/engine.ts';
import { type Query, useQuery } from '../connection/use-query.ts';
import { useTab } from './tab-store.ts';

/** Asks for the board's events while its pane is open, and for fast heap samples while they are seen. */
export function useWatching(boardId: string): Query<null> {
  const tab = useTab();
  const visibility = useDocumentVisibility();
  const isHeapSeen = (): boolean => tab.current === 'heap' && visibility.value === 'visible';

  // This fails only when the connection has gone, and the watch with it.
  onScopeDispose(() => void call('app.watch', { boardIds: [] }).catch(() => undefined));

  return useQuery(
    () => call('app.watch', { boardIds: [boardId], liveHeap: isHeapSeen() }),
    () => String(isHeapSeen()),
  );
}
