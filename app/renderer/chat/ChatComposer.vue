<script setup lang="ts">
import { ArrowUp, Square } from '@lucide/vue';
import { computed, useTemplateRef } from 'vue';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import { useComposers } from './composer-store.ts';
import { sendOnEnter } from './enter-key.ts';

const props = defineProps<{
  boardId: string;
  chatId: string;
  runningTurnId: string | null;
  unavailable: string | null;
}>();
const emit = defineEmits<{ sent: [] }>();

const composer = useComposers().of(props.boardId, props.chatId);
const canSend = computed(
  () => composer.text.trim() !== '' && !composer.sending && !props.runningTurnId && !props.unavailable,
);
const stop = useAction((turnId: string) => call('chat.stop', { boardId: props.boardId, turnId }));

function send(): void {
  if (!canSend.value) return;
  void composer.send();
  emit('sent');
}

const input = useTemplateRef('input');
defineExpose({
  propose(text: string): void {
    composer.text = text;
    input.value?.focus();
  },
});
</script>

<template>
  <div class="stack composer">
    <ErrorNotice :error="composer.error" />
    <ErrorNotice :error="runningTurnId ? stop.error : null" />
    <NoticeBar v-if="unavailable">{{ unavailable }}</NoticeBar>
    <div class="box">
      <textarea
        ref="input"
        v-model="composer.text"
        class="grow"
        rows="1"
        :aria-label="t('chat.message')"
        :placeholder="t('chat.placeholder')"
        @keydown.enter.exact="sendOnEnter($event, send)"
      />
      <button v-if="runningTurnId" class="button" :aria-disabled="stop.busy" @click="stop.run(runningTurnId)">
        <Square />{{ t('chat.stop') }}
      </button>
      <button v-else class="button primary icon" :title="t('chat.send')" :disabled="!canSend" @click="send">
        <ArrowUp />
      </button>
    </div>
  </div>
</template>

<style scoped>
.composer {
  width: 100%;
  max-width: 792px;
  margin: 0 auto;
  padding: var(--space-2) var(--space-4) var(--space-4);
}
.box {
  display: flex;
  align-items: flex-end;
  gap: var(--space-2);
  padding: 6px 6px 6px var(--space-3);
  border: 1px solid var(--line-strong);
  border-radius: var(--radius-large);
}
.box:has(textarea:focus) {
  border-color: var(--accent);
  box-shadow: 0 0 0 1px var(--accent);
}
textarea {
  max-height: 180px;
  padding: var(--space-1) 0;
  border: 0;
  outline: none;
  background: none;
  resize: none;
  field-sizing: content;
}
</style>
