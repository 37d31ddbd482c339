<script setup lang="ts">
import type uPlot from 'uplot';
import { useTemplateRef } from 'vue';
import { t } from '../locales/i18n.ts';
import { formatBytes, MISSING } from '../shared/format.ts';
import { type Span, stepTimes } from '../../api/heap-comparison.ts';
import { line, plotOptions } from './plot-options.ts';
import { usePlot } from './use-plot.ts';

const COLOURS = ['accent', 'series-2', 'warning', 'virtual', 'danger', 'muted'];
const DASHES = [[], [8, 3], [2, 3], [10, 3, 2, 3], [4, 4], [14, 5]];

/** Keyed by its lines, whose number a graph cannot change. */
const props = defineProps<{ lines: { label: string; values: (number | null)[] }[]; span: Span }>();

const legend = useTemplateRef('legend');
const colourOf = (index: number) => (): string => {
  const key = legend.value?.querySelectorAll('svg')[index];
  return key ? getComputedStyle(key).color : '';
};
const options = (element: HTMLElement): uPlot.Options => ({
  ...plotOptions(element, () => props.span),
  cursor: { show: false },
  series: [
    {},
    ...props.lines.map((_, index) => line(colourOf(index), { width: 1.5, dash: DASHES[index] ?? [] })),
  ],
});
usePlot(
  useTemplateRef('host'),
  options,
  () => [stepTimes(props.span), ...props.lines.map(({ values }) => values)],
  () => props.span,
);

function latest(values: (number | null)[]): string {
  const bytes = values.findLast((value) => value !== null);
  return bytes === undefined ? MISSING : formatBytes(bytes);
}
</script>

<template>
  <div class="frame"><div ref="host" class="plot" role="img" :aria-label="t('heap.compare.heading')" /></div>
  <ul ref="legend" class="row legend">
    <li v-for="({ label, values }, index) in lines" :key="index" class="row">
      <svg width="28" height="4" aria-hidden="true" :style="{ color: `var(--${COLOURS[index]})` }">
        <path d="M0 2H28" stroke="currentColor" stroke-width="2" :stroke-dasharray="DASHES[index]?.join()" />
      </svg>
      <span class="clip">{{ label || MISSING }}</span>
      <span class="muted figure">{{ latest(values) }}</span>
    </li>
  </ul>
</template>

<style scoped src="./plot.css" />
<style scoped>
.frame {
  display: flex;
  height: 280px;
}
.legend {
  flex-wrap: wrap;
  column-gap: var(--space-6);
}
svg,
.figure {
  flex: none;
}
</style>
