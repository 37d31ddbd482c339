<script setup lang="ts">
import { t } from '../locales/i18n.ts';
import { formatMoment } from '../shared/format.ts';
import MarkdownText from '../shared/MarkdownText.vue';

defineProps<{ from: 'user' | 'assistant'; text: string; at: number | null }>();
</script>

<template>
  <article class="stack message" :class="from" :aria-label="t(`chat.from.${from}`)">
    <template v-if="from === 'user'">
      <time v-if="at !== null" class="muted figure">{{ formatMoment(at) }}</time>
      <p class="verbatim bubble">{{ text }}</p>
    </template>
    <template v-else>
      <slot name="before" />
      <MarkdownText v-if="text" :text />
      <slot />
    </template>
  </article>
</template>

<style scoped>
.user {
  align-items: flex-end;
  gap: 2px;
  margin-top: var(--space-2);
}
time {
  font-size: 11px;
}
.bubble {
  max-width: 85%;
  padding: 6px var(--space-3);
  border-radius: var(--radius-large);
  background: var(--accent-soft);
}
</style>
