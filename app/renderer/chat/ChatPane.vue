<script setup lang="ts">
import { useDocumentVisibility } from '@vueuse/core';
import { watch } from 'vue';
import { call } from '../connection/engine.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import ChatThread from './ChatThread.vue';
import ConversationList from './ConversationList.vue';
import InboxList from './InboxList.vue';
import { useUnread } from './unread-store.ts';
import { keyOf, useConversations } from './use-conversations.ts';

const props = defineProps<{ board: ShownBoard }>();
const { all, current, error, reload, choose, startNew } = useConversations(props.board.id);

const unread = useUnread();
watch([current, useDocumentVisibility()], ([open, visibility]) => {
  if (!open?.path || open.unread === 0 || visibility !== 'visible') return;
  // If this fails, the mark stays, and the next look tries again.
  call('chat.markRead', { boardId: props.board.id, chat: { path: open.path } }).then(
    () => [reload, unread.reload].forEach((load) => load()),
    () => undefined,
  );
});
</script>

<template>
  <InboxList v-if="board.inboxSize > 0" :board />
  <ErrorNotice :error :retry="reload" flush />
  <div v-if="current" class="split">
    <ConversationList
      v-if="all.length > 1 || board.kind === 'managed'"
      :conversations="all"
      :current
      :can-start="board.capabilities.includes('chat-several')"
      @choose="choose"
      @start="startNew"
    />
    <ChatThread :key="keyOf(current)" :board :conversation="current" />
  </div>
</template>
