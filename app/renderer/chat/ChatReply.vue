<script setup lang="ts">
import { Check, Copy, LoaderCircle } from '@lucide/vue';
import { useClipboard } from '@vueuse/core';
import { computed } from 'vue';
import type { Turn } from '../../api/chat-records.ts';
import { locale, t } from '../locales/i18n.ts';
import NoticeBar from '../shared/NoticeBar.vue';
import ChatMessage from './ChatMessage.vue';
import ToolCallRow from './ToolCallRow.vue';

const props = defineProps<{ turn: Turn; isOutOfReach?: boolean }>();
const { copy, copied } = useClipboard();

/** A board that counts no tokens tells nothing of its tools either, so their absence would prove nothing. */
const facts = computed(() => {
  const { usage, tools, state } = props.turn;
  if (!usage || usage.input + usage.output === 0) return '';
  const figure = (tokens: number): string => tokens.toLocaleString(locale());
  const tokens = t('chat.usage', { input: figure(usage.input), output: figure(usage.output) });
  return state === 'done' && tools.length === 0 ? `${t('chat.noTools')} · ${tokens}` : tokens;
});
</script>

<template>
  <ChatMessage from="assistant" :text="turn.reply" :at="null" :aria-busy="turn.state === 'running'">
    <template #before>
      <div v-if="turn.tools.length > 0" class="tools">
        <ToolCallRow v-for="(tool, index) in turn.tools" :key="index" :tool />
      </div>
    </template>
    <p v-if="turn.state === 'running' && isOutOfReach" class="small muted">{{ t('chat.outOfReach') }}</p>
    <p v-else-if="turn.state === 'running'" class="row small muted">
      <LoaderCircle class="spin" />{{ turn.status ?? t('chat.working') }}
    </p>
    <NoticeBar v-else-if="turn.state === 'failed'" tone="danger">
      <strong>{{ t('chat.failed') }}</strong> {{ turn.error }}
    </NoticeBar>
    <p v-else-if="turn.state === 'stopped'" class="small muted">{{ t('chat.stopped') }}</p>
    <div v-if="turn.state !== 'running'" class="row muted after">
      <slot />
      <button
        v-if="turn.reply"
        type="button"
        class="button quiet compact icon"
        :title="t('chat.copy')"
        @click="copy(turn.reply)"
      >
        <Check v-if="copied" /><Copy v-else />
      </button>
      {{ facts }}
    </div>
  </ChatMessage>
</template>

<style scoped>
.tools {
  border: var(--border);
  border-radius: var(--radius);
  background: var(--sunken);
}
.after {
  gap: var(--space-1);
  margin-top: calc(-1 * var(--space-1));
  font-size: 11px;

  :deep(.lucide) {
    width: 13px;
    height: 13px;
  }
}
</style>
