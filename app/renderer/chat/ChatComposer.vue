<script setup lang="ts">
import { ArrowUp, Square } from '@lucide/vue';
import { computed, useTemplateRef } from 'vue';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import { useComposers } from './composer-store.ts';

/** Safari ends a composition before the Enter that ends it arrives, and marks that key only by this code. */
const IME_KEY_CODE = 229;

const props = defineProps<{ boardId: string; runningTurnId: string | null; unavailable: string | null }>();
const emit = defineEmits<{ sent: [] }>();

const composers = useComposers();
const composer = composers.of(props.boardId);
const canSend = computed(
  () => composer.text.trim() !== '' && !composer.sending && !props.runningTurnId && !props.unavailable,
);
const stop = useAction((turnId: string) => call('chat.stop', { boardId: props.boardId, turnId }));

function send(): void {
  if (!canSend.value) return;
  void composers.send(props.boardId);
  emit('sent');
}

function onEnter(event: KeyboardEvent): void {
  if (event.isComposing || event.keyCode === IME_KEY_CODE) return;
  event.preventDefault();
  send();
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
        @keydown.enter.exact="onEnter"
      />
      <button v-if="runningTurnId" class="button" :disabled="stop.busy" @click="stop.run(runningTurnId)">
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
