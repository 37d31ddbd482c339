<script setup lang="ts">
import { CircleAlert, CircleCheck, Info, TriangleAlert } from '@lucide/vue';
import type { Component } from 'vue';

const ICONS = { info: Info, good: CircleCheck, virtual: Info, warning: TriangleAlert, danger: CircleAlert };

const { tone = 'info', icon = undefined } = defineProps<{
  tone?: keyof typeof ICONS;
  icon?: Component;
  /** Spans its pane from edge to edge. */
  flush?: boolean;
}>();
</script>

<template>
  <div class="notice" :class="{ flush }" :data-tone="tone" :role="tone === 'danger' ? 'alert' : 'status'">
    <component :is="icon ?? ICONS[tone]" class="mark" />
    <div class="grow words"><slot /></div>
    <div v-if="$slots.actions" class="row actions"><slot name="actions" /></div>
  </div>
</template>

<style scoped>
.notice {
  --tone: var(--muted);
  display: flex;
  flex: none;
  align-items: flex-start;
  gap: var(--space-2);
  padding: var(--space-2) var(--space-3);
  border-radius: var(--radius);
  background: var(--sunken);
}
.flush {
  padding-inline: var(--space-4);
  border-bottom: var(--border);
  border-radius: 0;
}
[data-tone='good'] {
  --tone: var(--accent);
  background: var(--accent-soft);
}
[data-tone='virtual'] {
  --tone: var(--virtual);
  background: var(--virtual-soft);
}
[data-tone='warning'] {
  --tone: var(--warning);
  background: var(--warning-soft);
}
[data-tone='danger'] {
  --tone: var(--danger);
  background: var(--danger-soft);
}
.mark {
  margin-top: 3.5px;
  color: var(--tone);
}
.words {
  max-height: 30vh;
  padding-block: 1px;
  overflow-y: auto;
}
.actions {
  flex: none;
}
</style>
