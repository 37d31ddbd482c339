<script setup lang="ts">
import type uPlot from 'uplot';
import { computed, shallowRef, useTemplateRef } from 'vue';
import type { Span } from '../../api/heap-comparison.ts';
import type { HeapHistory, HeapReading, HeapRegion } from '../../api/telemetry-records.ts';
import { t } from '../locales/i18n.ts';
import { formatBytes, formatLogTime, MISSING } from '../shared/format.ts';
import { drawMarks } from './marks.ts';
import { line, plotOptions } from './plot-options.ts';
import { zoomed } from './ranges.ts';
import { toSeries } from './series.ts';
import { usePlot } from './use-plot.ts';

const FIGURES = ['Free', 'Lowest', 'Largest'] as const;
/** A shorter drag is a click. */
const LEAST_DRAG_PX = 5;

const props = defineProps<{
  region: HeapRegion;
  history: HeapHistory;
  reading: HeapReading | null;
  span: Span;
}>();
const emit = defineEmits<{ zoom: [span: Span]; pick: [at: number] }>();

const shown = (bytes?: number | null): string => (typeof bytes === 'number' ? formatBytes(bytes) : MISSING);
const series = computed(() => toSeries(props.history, props.region));
const cursor = shallowRef<number | null>(null);
const pointed = computed(() => {
  const [at, bytes] = series.value.map((values) => values[cursor.value ?? -1]);
  return at && typeof bytes === 'number' ? `${formatLogTime(at)} · ${formatBytes(bytes)}` : '';
});

function options(element: HTMLElement): uPlot.Options {
  const style = getComputedStyle(element);
  const own = (): string => style.color;
  const faint = (): string => style.caretColor;
  return {
    ...plotOptions(element, () => props.span),
    cursor: {
      y: false,
      drag: { x: true, y: false, setScale: false },
      sync: { key: 'heap', filters: { pub: (type) => type.startsWith('mousem') || type === 'mouseleave' } },
    },
    series: [
      {},
      line(own, { width: 1.5 }),
      line(own, { width: 0.5, points: { show: false } }),
      line(faint, { dash: [2, 3] }),
      line(faint, { dash: [8, 4] }),
    ],
    hooks: {
      drawAxes: [(graph) => drawMarks(graph, props.history.marks, style)],
      setCursor: [(graph) => (cursor.value = graph.cursor.idx ?? null)],
      setSelect: [zoomToSelection],
    },
  };
}

const plot = usePlot(
  useTemplateRef('host'),
  options,
  () => series.value,
  () => props.span,
);

function zoomToSelection(graph: uPlot): void {
  const { left, width } = graph.select;
  const selected: Span = [graph.posToVal(left, 'x'), graph.posToVal(left + width, 'x')];
  graph.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
  if (width >= LEAST_DRAG_PX) emit('zoom', zoomed(selected, 1, Date.now()));
}

function pick(): void {
  const at = series.value[0][cursor.value ?? -1];
  if (at) emit('pick', Math.round(at));
}

let pressedX = 0;
function onRelease({ clientX, button }: PointerEvent): void {
  if (button === 0 && Math.abs(clientX - pressedX) < LEAST_DRAG_PX) pick();
}

function step(by: number): void {
  const [times] = series.value;
  const at = times[Math.max(0, Math.min(times.length - 1, (cursor.value ?? times.length) + by))];
  if (at) plot.value?.setCursor({ left: plot.value.valToPos(at, 'x'), top: 1 });
}
</script>

<template>
  <section class="pane card chart" :aria-label="t(`heap.region.${region}`)">
    <header class="row">
      <div class="grow">
        <h3>{{ t(`heap.region.${region}`) }}</h3>
        <p class="small muted figure pointed clip">{{ pointed }}</p>
      </div>
      <dl v-for="figure in FIGURES" :key="figure">
        <dt class="row small muted">
          <i class="key" :class="[figure, region]" />{{ t(`heap.figure.${figure}`) }}
        </dt>
        <dd class="figure">{{ shown(reading?.[`${region}${figure}`]) }}</dd>
      </dl>
    </header>
    <div
      ref="host"
      class="plot"
      :class="region"
      role="img"
      tabindex="0"
      :aria-label="t('heap.graph')"
      @pointerdown="pressedX = $event.clientX"
      @pointerup="onRelease"
      @keydown.left.stop.prevent="step($event.shiftKey ? -10 : -1)"
      @keydown.right.stop.prevent="step($event.shiftKey ? 10 : 1)"
      @keydown.enter="pick"
    />
  </section>
</template>

<style scoped src="./plot.css" />
<style scoped>
.chart {
  min-height: 190px;
  max-height: 420px;
  padding: var(--space-3) 0 var(--space-1);
}
header {
  align-items: flex-start;
  gap: var(--space-4);
  padding: 0 20px var(--space-1) var(--space-4);
}
.pointed {
  height: 18px;
}
dl {
  flex: none;
  text-align: right;
}
dt {
  justify-content: end;
  gap: var(--space-1);
}
dd {
  font-size: 14px;
  font-weight: 600;
}
.key {
  width: 14px;
  border-top: 2px solid;
}
.internal {
  color: var(--accent);
}
.psram {
  color: var(--series-2);
}
.Lowest {
  border-top: 2px dotted var(--muted);
}
.Largest {
  border-top: 2px dashed var(--muted);
}
</style>
