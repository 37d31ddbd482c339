<script setup lang="ts">
import { LoaderCircle } from '@lucide/vue';
import type { Turn } from '../../api/records.ts';
import { locale, t } from '../locales/i18n.ts';
import NoticeBar from '../shared/NoticeBar.vue';
import ChatMessage from './ChatMessage.vue';
import ToolCallRow from './ToolCallRow.vue';

defineProps<{ turn: Turn }>();
const figure = (tokens: number): string => tokens.toLocaleString(locale());
</script>

<template>
  <ChatMessage from="user" :text="turn.text" :at="turn.at" />
  <ChatMessage from="assistant" :text="turn.reply" :at="null" :aria-busy="turn.state === 'running'">
    <template #before>
      <div v-if="turn.tools.length > 0" class="tools">
        <ToolCallRow v-for="(tool, index) in turn.tools" :key="index" :tool />
      </div>
    </template>
    <p v-if="turn.state === 'running'" class="row small muted">
      <LoaderCircle class="spin" />{{ turn.status ?? t('chat.working') }}
    </p>
    <NoticeBar v-else-if="turn.state === 'failed'" tone="danger">
      <strong>{{ t('chat.failed') }}</strong> {{ turn.error }}
    </NoticeBar>
    <p v-else-if="turn.state === 'stopped'" class="small muted">{{ t('chat.stopped') }}</p>
    <p v-if="turn.usage && turn.usage.input + turn.usage.output > 0" class="muted figure usage">
      {{ t('chat.usage', { input: figure(turn.usage.input), output: figure(turn.usage.output) }) }}
    </p>
  </ChatMessage>
</template>

<style scoped>
.tools {
  border: var(--border);
  border-radius: var(--radius);
  background: var(--sunken);
}
.usage {
  margin-top: calc(-1 * var(--space-1));
  font-size: 11px;
}
</style>
