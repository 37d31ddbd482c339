<script setup lang="ts">
import { useTemplateRef, watch } from 'vue';
import ChatMessage from '../chat/ChatMessage.vue';
import { call } from '../connection/engine.ts';
import { useQuery } from '../connection/use-query.ts';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';

const props = defineProps<{ messageId: number }>();
const { data: messages, error } = useQuery(
  () => call('search.context', { messageId: props.messageId }),
  () => props.messageId,
);
const list = useTemplateRef('list');
watch(messages, () => list.value?.querySelector('.found')?.scrollIntoView({ block: 'center' }), {
  flush: 'post',
});
</script>

<template>
  <section ref="list" class="scroll context" tabindex="0" :aria-label="t('search.context')">
    <ErrorNotice :error />
    <div
      v-for="{ id, role, text, at } in messages"
      :key="id"
      class="stack line"
      :class="{ found: id === messageId }"
    >
      <ChatMessage :from="role" :text :at />
    </div>
  </section>
</template>

<style scoped>
.context {
  padding: var(--space-2);
  border-left: var(--border);
}
.line {
  padding: var(--space-2);
  border-radius: var(--radius);
}
.found {
  box-shadow: inset 0 0 0 1px var(--accent);
}
</style>
