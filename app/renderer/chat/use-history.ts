import { computed, type ComputedRef, shallowReactive, shallowRef, watch } from 'vue';
import type { ChatItem, Turn } from '../../api/chat-records.ts';
import type { Results } from '../../api/methods.ts';
import { call, generation, useBoardEvent } from '../connection/engine.ts';
import { type Query, useQuery } from '../connection/use-query.ts';
import { mergeTurns } from './merge-turns.ts';
import type { ShownConversation } from './use-conversations.ts';

const PAGE_ITEMS = 60;

interface History extends Query<Results['chat.history']> {
  items: ComputedRef<ChatItem[]>;
  showEarlier: () => void;
}

export function useHistory(boardId: string, conversation: () => ShownConversation): History {
  const limit = shallowRef(PAGE_ITEMS);
  const path = (): string => conversation().path ?? '';
  const query = useQuery(
    () => call('chat.history', { boardId, path: path(), limit: limit.value }),
    () => `${path()} ${limit.value}`,
  );
  const live = shallowReactive(new Map<string, Turn>());

  useBoardEvent('files.changed', boardId, ({ paths }) => {
    if (paths.includes(path())) query.reload();
  });
  useBoardEvent('chat.turn', boardId, ({ turn }) => {
    const { channel, chatId } = conversation();
    if (channel !== 'app' || turn.chatId !== chatId) return;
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
