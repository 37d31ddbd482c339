<script setup lang="ts">
import { Activity } from '@lucide/vue';
import { computed, shallowRef } from 'vue';
import { whyUnavailable } from '../board/availability.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import EmptyState from '../shared/EmptyState.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import LoadingState from '../shared/LoadingState.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import HeapChart from './HeapChart.vue';
import { type Range, RANGES, useHeap } from './use-heap.ts';

const props = defineProps<{ board: ShownBoard }>();

const range = shallowRef<Range>('fiveMinutes');
const unavailable = computed(() => whyUnavailable(props.board, 'heap'));
const { history, reading, until } = useHeap(props.board.id, range, () => !unavailable.value);
const { data, error, reload } = history;
const span = computed((): [number, number] => [until.value - RANGES[range.value], until.value]);
const current = computed(() => (unavailable.value || reading.error.value ? null : reading.data.value));

function countMarks(wanted: 'turn-start' | 'boot'): number {
  return data.value?.marks.filter(({ at, kind }) => kind === wanted && at >= span.value[0]).length ?? 0;
}
</script>

<template>
  <div class="toolbar">
    <div class="segments" role="group" :aria-label="t('heap.rangeLabel')">
      <button v-for="(_, name) in RANGES" :key="name" :aria-pressed="range === name" @click="range = name">
        {{ t(`heap.range.${name}`) }}
      </button>
    </div>
    <span class="row small muted push"
      ><i class="key turn" />{{ t('heap.turns', { count: countMarks('turn-start') }) }}</span
    >
    <span class="row small muted"
      ><i class="key boot" />{{ t('heap.boots', { count: countMarks('boot') }) }}</span
    >
  </div>
  <NoticeBar v-if="unavailable" flush>{{ unavailable }} {{ t('unavailable.showingStored') }}</NoticeBar>
  <ErrorNotice :error :retry="reload" flush />
  <div v-if="data && data.points.length > 0" class="pane scroll charts">
    <HeapChart region="internal" :history="data" :reading="current" :span />
    <HeapChart region="psram" :history="data" :reading="current" :span />
  </div>
  <EmptyState v-else-if="data" :icon="Activity" :heading="t('heap.empty')" :text="t('heap.emptyHelp')" />
  <LoadingState v-else-if="!error" />
</template>

<style scoped>
.charts {
  gap: var(--space-3);
  padding: var(--space-4);
}
.key {
  height: 14px;
  margin-left: var(--space-2);
}
.turn {
  width: 10px;
  background: var(--turn-band);
}
.boot {
  border-left: 1px dashed var(--muted);
}
</style>
