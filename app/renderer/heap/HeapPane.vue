<script setup lang="ts">
import { Activity, ZoomIn, ZoomOut } from '@lucide/vue';
import { computed, shallowRef } from 'vue';
import type { ErrorData } from '../../api/errors.ts';
import { whyUnavailable } from '../board/availability.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import { useLogFocus } from '../logs/log-focus.ts';
import EmptyState from '../shared/EmptyState.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import LoadingState from '../shared/LoadingState.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import SegmentedChoice from '../shared/SegmentedChoice.vue';
import ExportButton from './ExportButton.vue';
import HeapChart from './HeapChart.vue';
import { RANGE_NAMES, zoomed } from './ranges.ts';
import { REGIONS } from './series.ts';
import { useHeap } from './use-heap.ts';

const MARKS = { 'turn-start': 'turns', boot: 'boots', update: 'updates', crash: 'crashes' } as const;

const props = defineProps<{ board: ShownBoard }>();

const logFocus = useLogFocus();
const unavailable = computed(() => whyUnavailable(props.board, 'heap'));
const { history, reading, view, span } = useHeap(
  props.board.id,
  () => !unavailable.value,
  () => props.board.bootedAt,
);
const { data, error, reload } = history;
const exportError = shallowRef<ErrorData | null>(null);
const current = computed(() => (unavailable.value || reading.error.value ? null : reading.data.value));
const legend = computed(() =>
  Object.entries(MARKS).flatMap(([wanted, name]) => {
    const count =
      data.value?.marks.filter(({ at, kind }) => kind === wanted && at >= span.value[0]).length ?? 0;
    return count > 0 ? [{ name, count }] : [];
  }),
);

function zoom(factor: number): void {
  view.value = zoomed(span.value, factor, Date.now());
}
</script>

<template>
  <div class="toolbar">
    <SegmentedChoice
      v-slot="{ choice }"
      v-model="view"
      :choices="RANGE_NAMES"
      :aria-label="t('heap.rangeLabel')"
    >
      {{ t(`heap.range.${choice}`) }}
    </SegmentedChoice>
    <div class="row push tools">
      <button class="button quiet icon" :title="t('heap.zoomOut')" @click="zoom(3)"><ZoomOut /></button>
      <button class="button quiet icon" :title="t('heap.zoomIn')" @click="zoom(1 / 3)"><ZoomIn /></button>
      <ExportButton v-model:error="exportError" :board-ids="[board.id]" :span />
    </div>
  </div>
  <NoticeBar v-if="unavailable" flush>{{ unavailable }} {{ t('unavailable.showingStored') }}</NoticeBar>
  <ErrorNotice :error="error ?? exportError" :retry="reload" flush />
  <div v-if="data && data.points.length > 0" class="pane scroll charts">
    <HeapChart
      v-for="region in REGIONS"
      :key="region"
      :region
      :history="data"
      :reading="current"
      :span
      @zoom="view = $event"
      @pick="logFocus.show(board.id, $event)"
    />
    <p class="row small muted legend">
      <span v-for="{ name, count } in legend" :key="name" class="row"
        ><i class="key" :class="name" />{{ t(`heap.${name}`, { count }) }}</span
      >
      <span class="push">{{ t('heap.help') }}</span>
    </p>
  </div>
  <EmptyState v-else-if="data" :icon="Activity" :heading="t('heap.empty')" :text="t('heap.emptyHelp')" />
  <LoadingState v-else-if="!error" />
</template>

<style scoped>
.tools {
  flex: none;
  gap: 0;
}
.charts {
  gap: var(--space-3);
  padding: var(--space-4) var(--space-4) var(--space-3);
}
.legend {
  flex-wrap: wrap;
  column-gap: var(--space-4);
}
.key {
  height: 14px;
  border-left: 1px solid;
}
.turns {
  border-left: 10px solid var(--turn-band);
}
.boots {
  border-left-style: dashed;
}
.crashes {
  color: var(--danger);
}
.crashes::after {
  content: '×';
  font: 11px / 11px var(--font);
  vertical-align: top;
}
</style>
