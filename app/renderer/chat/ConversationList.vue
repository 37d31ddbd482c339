<script setup lang="ts">
import { CalendarClock, Feather, MessageSquare, Plug, Send, SquarePen, Terminal } from '@lucide/vue';
import { t } from '../locales/i18n.ts';
import { now } from '../shared/clock.ts';
import { formatAgo } from '../shared/format.ts';
import { keyOf, type ShownConversation } from './use-conversations.ts';

const ICONS = {
  app: MessageSquare,
  telegram: Send,
  feishu: Feather,
  websocket: Plug,
  console: Terminal,
  system: CalendarClock,
};

defineProps<{ conversations: ShownConversation[]; current: ShownConversation; canStart: boolean }>();
const emit = defineEmits<{ choose: [conversation: ShownConversation]; start: [] }>();

function nameOf({ channel, title }: ShownConversation, index: number): string {
  if (channel !== 'app') return t(`chat.channel.${channel}`);
  return index === 0 ? t('chat.main') : (title ?? t('chat.untitled'));
}
</script>

<template>
  <nav class="sidebar" :aria-label="t('chat.conversations')">
    <div class="scroll sidebar-list">
      <button v-if="canStart" class="sidebar-item muted" @click="emit('start')">
        <SquarePen />{{ t('chat.new') }}
      </button>
      <button
        v-for="(each, index) in conversations"
        :key="keyOf(each)"
        class="sidebar-item"
        :aria-current="each === current"
        :title="each.title ?? undefined"
        @click="emit('choose', each)"
      >
        <component :is="ICONS[each.channel]" class="muted" />
        <span class="stack grow lines">
          <span class="clip">{{ nameOf(each, index) }}</span>
          <span v-if="each.channel !== 'app'" class="mono muted clip" :title="each.chatId">{{
            each.chatId
          }}</span>
          <span v-else-if="each.lastAt !== null" class="small muted clip">{{
            formatAgo(each.lastAt, now)
          }}</span>
        </span>
        <span
          v-if="each.unread > 0 && each !== current"
          class="badge unread"
          role="img"
          :aria-label="t('chat.unread', { count: each.unread })"
          >{{ each.unread }}</span
        >
      </button>
    </div>
  </nav>
</template>

<style scoped>
.lines {
  gap: 0;
  line-height: 1.35;
}
.unread {
  background: var(--series-2);
  color: var(--on-accent);
}
</style>
