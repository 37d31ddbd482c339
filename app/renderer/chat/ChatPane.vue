<script setup lang="ts">
import { AppWindow, CalendarClock, Feather, Plug, Send, Terminal } from '@lucide/vue';
import { computed, shallowRef } from 'vue';
import { call, useBoardEvent } from '../connection/engine.ts';
import { useQuery } from '../connection/use-query.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import ChatThread from './ChatThread.vue';
import InboxList from './InboxList.vue';

const ICONS = {
  app: AppWindow,
  telegram: Send,
  feishu: Feather,
  websocket: Plug,
  console: Terminal,
  system: CalendarClock,
};

const props = defineProps<{ board: ShownBoard }>();

const {
  data: conversations,
  error,
  reload,
} = useQuery(() => call('chat.conversations', { boardId: props.board.id }));
useBoardEvent('files.changed', props.board.id, reload);

const chosenPath = shallowRef<string | null>(null);
const own = computed(() => conversations.value?.[0]);
const current = computed(
  () => conversations.value?.find(({ path }) => path === chosenPath.value) ?? own.value,
);
</script>

<template>
  <InboxList v-if="board.inboxSize > 0" :board />
  <ErrorNotice :error :retry="reload" flush />
  <div v-if="conversations && current" class="split">
    <nav v-if="conversations.length > 1" class="sidebar" :aria-label="t('chat.conversations')">
      <div class="scroll sidebar-list">
        <button
          v-for="conversation in conversations"
          :key="conversation.path"
          class="sidebar-item"
          :aria-current="conversation === current"
          @click="chosenPath = conversation.path"
        >
          <component :is="ICONS[conversation.channel]" class="muted" />
          <span class="stack lines">
            {{ t(`chat.channel.${conversation.channel}`) }}
            <span v-if="conversation !== own" class="mono muted clip" :title="conversation.chatId">
              {{ conversation.chatId }}
            </span>
          </span>
        </button>
      </div>
    </nav>
    <ChatThread :key="current.path" :board :conversation="current" :is-own="current === own" />
  </div>
</template>

<style scoped>
.lines {
  gap: 0;
  line-height: 1.35;
}
</style>
