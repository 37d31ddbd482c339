<script setup lang="ts">
import { LoaderCircle, Square } from '@lucide/vue';
import { computed, ref } from 'vue';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import ModalDialog from '../shared/ModalDialog.vue';
import ChatReply from './ChatReply.vue';
import { sendOnEnter } from './enter-key.ts';
import { useBroadcast } from './use-broadcast.ts';

const props = defineProps<{ boards: ShownBoard[] }>();
const emit = defineEmits<{ close: [] }>();

const { answers, send, stop } = useBroadcast();
const text = ref('');
const sent = ref('');
const cards = computed(() =>
  props.boards.flatMap(({ id, name }) => {
    const answer = answers.get(id);
    return answer ? { id, name, answer } : [];
  }),
);
const isBusy = computed(() =>
  cards.value.some(({ answer }) => ['waiting', 'running'].includes(answer.state)),
);
const canSend = computed(() => text.value.trim() !== '' && !isBusy.value);

function submit(): void {
  if (!canSend.value) return;
  [sent.value, text.value] = [text.value.trim(), ''];
  send(
    props.boards.map(({ id }) => id),
    sent.value,
  );
}
</script>

<template>
  <ModalDialog
    :heading="t('broadcast.heading', { count: boards.length })"
    :description="t('broadcast.help')"
    wide
    @close="emit('close')"
    @submit="submit"
  >
    <div class="row compose">
      <textarea
        v-model="text"
        class="field grow"
        :aria-label="t('chat.message')"
        :placeholder="t('chat.message')"
        @keydown.enter.exact="sendOnEnter($event, submit)"
      />
      <button v-if="isBusy" type="button" class="button" @click="stop"><Square />{{ t('chat.stop') }}</button>
      <button v-else class="button primary" :disabled="!canSend">{{ t('chat.send') }}</button>
    </div>
    <p v-if="sent" class="verbatim sent">{{ sent }}</p>
    <div v-if="sent" class="answers">
      <section v-for="{ id, name, answer } in cards" :key="id" class="card stack answer" :aria-label="name">
        <h3 class="clip">{{ name }}</h3>
        <ChatReply v-if="answer.state === 'ended'" :turn="answer.turn" />
        <ErrorNotice v-else-if="answer.state === 'refused'" :error="answer.error" />
        <p v-else-if="answer.state === 'running'" class="row small muted">
          <LoaderCircle class="spin" />{{ t('chat.working') }}
        </p>
        <p v-else class="small muted">{{ t(`broadcast.${answer.state}`) }}</p>
      </section>
    </div>
  </ModalDialog>
</template>

<style scoped>
.compose {
  align-items: flex-end;
}
textarea.field {
  height: auto;
  max-height: 140px;
  padding-block: 3px;
  resize: none;
  field-sizing: content;
}
.sent {
  align-self: end;
  padding: 6px var(--space-3);
  border-radius: var(--radius-large);
  background: var(--accent-soft);
}
.answers {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(240px, 1fr));
  gap: var(--space-2);
}
.answer {
  padding: var(--space-3);
  contain-intrinsic-height: auto 80px;
  content-visibility: auto;
}
</style>
