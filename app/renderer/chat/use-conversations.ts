import { computed, type ComputedRef, shallowReactive } from 'vue';
import type { Conversation } from '../../api/chat-records.ts';
import { call, useBoardEvent } from '../connection/engine.ts';
import { type Query, useQuery } from '../connection/use-query.ts';

/** A new conversation has no file until its first message. */
export type ShownConversation = Omit<Conversation, 'path'> & { path: string | null };

interface Conversations extends Omit<Query<Conversation[]>, 'data'> {
  all: ComputedRef<ShownConversation[]>;
  current: ComputedRef<ShownConversation | undefined>;
  choose: (conversation: ShownConversation) => void;
  startNew: () => void;
}

/** By board, so that they are still there after a look at another tab. */
const chosenKeys = shallowReactive(new Map<string, string>());
const newIds = shallowReactive(new Map<string, string>());

export function keyOf({ channel, chatId, path }: ShownConversation): string {
  return channel === 'app' || path === null ? chatId : path;
}

export function useConversations(boardId: string): Conversations {
  const { data, error, reload } = useQuery(() => call('chat.conversations', { boardId }));
  const unsent = computed((): ShownConversation | null => {
    const chatId = newIds.get(boardId);
    if (!chatId || data.value?.some((known) => keyOf(known) === chatId)) return null;
    return { path: null, channel: 'app', chatId, title: null, lastAt: null, unread: 0 };
  });
  const all = computed(() => {
    const known: ShownConversation[] = data.value ?? [];
    return unsent.value && data.value ? known.toSpliced(1, 0, unsent.value) : known;
  });

  useBoardEvent('files.changed', boardId, reload);
  useBoardEvent('chat.turn', boardId, ({ turn }) => {
    if (turn.state !== 'running' || turn.chatId === unsent.value?.chatId) reload();
  });

  return {
    error,
    reload,
    all,
    current: computed(
      () => all.value.find((each) => keyOf(each) === chosenKeys.get(boardId)) ?? all.value[0],
    ),
    choose: (conversation) => chosenKeys.set(boardId, keyOf(conversation)),
    startNew() {
      const chatId = unsent.value?.chatId ?? crypto.randomUUID().slice(0, 8);
      for (const map of [newIds, chosenKeys]) map.set(boardId, chatId);
    },
  };
}
