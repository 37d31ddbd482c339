<script setup lang="ts">
import { usePreferredDark, useResizeObserver } from '@vueuse/core';
import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { computed, onBeforeUnmount, onMounted, shallowRef, useTemplateRef, watch } from 'vue';
import type { HeapHistory, HeapReading } from '../../api/records.ts';
import { t } from '../locales/i18n.ts';
import { formatBytes, formatLogTime, MISSING } from '../shared/format.ts';
import { plotOptions } from './plot-options.ts';
import { type Region, toSeries } from './series.ts';

const FIGURES = ['Free', 'Lowest', 'Largest'] as const;

const props = defineProps<{
  region: Region;
  history: HeapHistory;
  reading: HeapReading | null;
  span: [number, number];
}>();

const shown = (bytes?: number | null): string => (typeof bytes === 'number' ? formatBytes(bytes) : MISSING);
const series = computed(() => toSeries(props.history, props.region));
const cursor = shallowRef<number | null>(null);
const pointed = computed(() => {
  const [at, bytes] = series.value.map((values) => values[cursor.value ?? -1]);
  return at && typeof bytes === 'number' ? `${formatLogTime(at)} · ${formatBytes(bytes)}` : '';
});

const host = useTemplateRef('host');
let plot: uPlot | undefined;
onMounted(() => {
  if (!host.value) return;
  const options = plotOptions({
    element: host.value,
    span: () => props.span,
    marks: () => props.history.marks,
    onCursor: (index) => (cursor.value = index),
  });
  plot = new uPlot(options, series.value, host.value);
});
onBeforeUnmount(() => plot?.destroy());
watch([series, () => props.span, usePreferredDark()], () => plot?.setData(series.value));
useResizeObserver(host, ([entry]) => {
  if (entry) plot?.setSize({ width: entry.contentRect.width, height: entry.contentRect.height });
});
</script>

<template>
  <section class="pane card chart" :aria-label="t(`heap.region.${region}`)">
    <header class="row">
      <div class="grow">
        <h3>{{ t(`heap.region.${region}`) }}</h3>
        <p class="small muted figure pointed">{{ pointed }}</p>
      </div>
      <dl v-for="figure in FIGURES" :key="figure">
        <dt class="small muted">{{ t(`heap.figure.${figure}`) }}</dt>
        <dd class="figure">{{ shown(reading?.[`${region}${figure}`]) }}</dd>
      </dl>
    </header>
    <div ref="host" class="plot" :class="region" role="img" :aria-label="t('heap.graph')" />
  </section>
</template>

<style scoped>
.chart {
  min-height: 190px;
  max-height: 420px;
  padding: var(--space-3) 0 var(--space-1);
}
header {
  align-items: flex-start;
  gap: var(--space-6);
  padding: 0 20px var(--space-1) var(--space-4);
}
.pointed {
  height: 18px;
}
dl {
  min-width: 72px;
  text-align: right;
}
dd {
  font-size: 14px;
  font-weight: 600;
}
.plot {
  flex: 1;
  contain: strict;
  /* Colours for the canvas to read: the line, the labels, the grid and the turns. */
  color: var(--accent);
  caret-color: var(--muted);
  border-top-color: var(--line);
  outline-color: var(--turn-band);
}
.psram {
  color: var(--series-2);
}
.plot :deep(.u-cursor-x) {
  border-right: 1px solid var(--line-strong);
}
</style>
