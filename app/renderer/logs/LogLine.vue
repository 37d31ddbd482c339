<script setup lang="ts">
import { shallowRef } from 'vue';
import type { LogEntry } from '../../api/telemetry-records.ts';
import { t } from '../locales/i18n.ts';
import { formatLogTime } from '../shared/format.ts';

defineProps<{ entry: LogEntry; boardName?: string; isFocus?: boolean; canFilter?: boolean }>();
const emit = defineEmits<{ filter: [by: { tag: string } | { boardId: string }] }>();

/** A fast log draws hundreds of lines a second, so only the one under the pointer has its tooltips worded. */
const isPointedAt = shallowRef(false);
</script>

<template>
  <p v-if="entry.lostBefore > 0" class="row small warning lost">
    {{ t('logs.lost', { count: entry.lostBefore }) }}
  </p>
  <p
    class="mono line"
    :data-level="entry.level"
    :aria-current="isFocus || undefined"
    @pointerenter="isPointedAt = true"
    @pointerleave="isPointedAt = false"
  >
    <time class="muted figure">{{ formatLogTime(entry.at) }}</time>
    <button
      v-if="boardName"
      class="clip facet board"
      :title="isPointedAt ? t('logs.only', { name: boardName }) : undefined"
      @click="emit('filter', { boardId: entry.boardId })"
    >
      {{ boardName }}
    </button>
    <span class="level" :title="isPointedAt ? t(`logs.level.${entry.level}`) : undefined">{{
      entry.level
    }}</span>
    <button
      v-if="canFilter && entry.tag"
      class="muted clip facet tag"
      :title="isPointedAt ? t('logs.only', { name: entry.tag }) : undefined"
      @click="emit('filter', { tag: entry.tag })"
    >
      {{ entry.tag }}
    </button>
    <span v-else class="muted clip tag" :title="entry.tag">{{ entry.tag }}</span>
    <span class="verbatim grow">{{ entry.text }}</span>
  </p>
</template>

<style scoped>
.line {
  display: flex;
  align-items: flex-start;
  gap: var(--space-3);
  padding: 1px var(--space-4);
  line-height: 18px;
}
time,
.board,
.tag {
  flex: none;
  text-align: left;
}
.board {
  width: clamp(14ch, 14vw, 28ch);
}
.tag {
  width: clamp(9ch, 7vw, 16ch);
}
.facet:hover {
  text-decoration: underline;
}
.line[aria-current] {
  background: var(--accent-soft);
  box-shadow: inset 3px 0 var(--accent);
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
