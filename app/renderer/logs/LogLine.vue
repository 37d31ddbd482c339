<script setup lang="ts">
import type { LogEntry } from '../../api/records.ts';
import { t } from '../locales/i18n.ts';
import { formatLogTime } from '../shared/format.ts';

defineProps<{ entry: LogEntry }>();
</script>

<template>
  <p v-if="entry.lostBefore > 0" class="row small warning lost">
    {{ t('logs.lost', { count: entry.lostBefore }) }}
  </p>
  <p class="mono line" :data-level="entry.level">
    <time class="muted figure">{{ formatLogTime(entry.at) }}</time>
    <span class="level" :title="t(`logs.level.${entry.level}`)">{{ entry.level }}</span>
    <span class="muted clip" :title="entry.tag">{{ entry.tag }}</span>
    <span class="verbatim">{{ entry.text }}</span>
  </p>
</template>

<style scoped>
.line {
  display: grid;
  grid-template-columns: max-content 1ch 9ch minmax(0, 1fr);
  gap: var(--space-3);
  padding: 1px var(--space-4);
  line-height: 18px;
}
.line:hover {
  background: var(--hover);
}
.level,
[data-level='D'] {
  color: var(--muted);
}
[data-level='W'] {
  background: var(--warning-soft);
  .level {
    color: var(--warning);
    font-weight: 700;
  }
}
[data-level='E'] {
  background: var(--danger-soft);
  .level {
    color: var(--danger);
    font-weight: 700;
  }
}
.lost {
  padding: 2px var(--space-4);
}
.lost::before,
.lost::after {
  content: '';
  flex: 1;
  border-top: 1px dashed;
  opacity: 0.5;
}
</style>
