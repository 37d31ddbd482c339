<script setup lang="ts">
import { ChevronRight, CircleAlert, Wrench } from '@lucide/vue';
import type { ToolCall } from '../../api/chat-records.ts';
import { t } from '../locales/i18n.ts';

defineProps<{ tool: ToolCall }>();
</script>

<template>
  <details class="tool">
    <summary class="row">
      <CircleAlert v-if="tool.isError" class="danger" /><Wrench v-else class="muted" />
      <span class="mono name">{{ tool.name }}</span>
      <span v-if="tool.isError" class="small danger name">{{ t('chat.toolFailed') }}</span>
      <span class="mono muted clip grow">{{ JSON.stringify(tool.input) }}</span>
      <ChevronRight class="muted chevron" />
    </summary>
    <dl>
      <dt class="small muted">{{ t('chat.arguments') }}</dt>
      <dd class="mono verbatim" tabindex="0">{{ JSON.stringify(tool.input, null, 2) }}</dd>
      <dt class="small muted">{{ t('chat.result') }}</dt>
      <dd class="mono verbatim" tabindex="0">{{ tool.result }}</dd>
    </dl>
  </details>
</template>

<style scoped>
.tool + .tool {
  border-top: var(--border);
}
summary {
  height: var(--control-height);
  padding: 0 var(--space-2);
  border-radius: var(--radius);
}
.lucide {
  width: 13px;
  height: 13px;
}
.name {
  flex: none;
  max-width: 50%;
  overflow: hidden;
  white-space: nowrap;
}
[open] .chevron {
  rotate: 90deg;
}
dl {
  display: grid;
  grid-template-columns: max-content minmax(0, 1fr);
  gap: var(--space-2) var(--space-3);
  padding: var(--space-1) var(--space-2) var(--space-2) 29px;
}
dd {
  max-height: 240px;
  overflow-y: auto;
}
</style>
