import { computed, type ComputedRef, shallowReactive, shallowRef, watch } from 'vue';
import type { Results } from '../../api/methods.ts';
import type { ChatItem, Conversation, Turn } from '../../api/records.ts';
import { call, generation, useBoardEvent } from '../connection/engine.ts';
import { type Query, useQuery } from '../connection/use-query.ts';
import { mergeTurns } from './merge-turns.ts';

const PAGE_ITEMS = 60;

interface History extends Query<Results['chat.history']> {
  items: ComputedRef<ChatItem[]>;
  showEarlier: () => void;
}

export function useHistory(boardId: string, path: Conversation['path'], isOwn: boolean): History {
  const limit = shallowRef(PAGE_ITEMS);
  const query = useQuery(
    () => call('chat.history', { boardId, path, limit: limit.value }),
    () => limit.value,
  );
  const live = shallowReactive(new Map<string, Turn>());

  useBoardEvent('files.changed', boardId, ({ paths }) => {
    if (paths.includes(path)) query.reload();
  });
  useBoardEvent('chat.turn', boardId, ({ turn }) => {
    if (!isOwn) return;
    live.set(turn.id, turn);
    if (turn.state !== 'running') query.reload();
  });
  watch(generation, () => live.clear());
  watch(query.data, (history) => {
    for (const item of history?.items ?? []) {
      if (item.kind === 'turn' && item.turn.state !== 'running') live.delete(item.turn.id);
    }
  });

  return {
    ...query,
    items: computed(() => mergeTurns(query.data.value?.items ?? [], live)),
    showEarlier: () => (limit.value += PAGE_ITEMS),
  };
}
