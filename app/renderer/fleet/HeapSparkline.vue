<script setup lang="ts">
import { computed } from 'vue';
import type { Vitals } from '../../api/vitals.ts';
import { t } from '../locales/i18n.ts';

const WIDTH = 72;
const HEIGHT = 16;
/** Smaller changes than this stay small, so that noise does not look like a leak. */
const LEAST_SPAN_KB = 32;

const props = defineProps<{ vitals: Vitals }>();

/** A gap lifts the pen. */
const path = computed(() => {
  const { lowsKb } = props.vitals;
  const known = lowsKb.filter((low) => low !== null);
  const [least, most] = [Math.min(...known), Math.max(...known)];
  const scale = HEIGHT / Math.max(most - least, LEAST_SPAN_KB);
  return lowsKb
    .map((low, index) => {
      if (low === null) return '';
      const x = (index * WIDTH) / (lowsKb.length - 1);
      const point = `${x.toFixed(1)} ${(HEIGHT / 2 - (low - (least + most) / 2) * scale).toFixed(1)}`;
      return (lowsKb[index - 1] ?? null) === null ? `M${point}h0` : `L${point}`;
    })
    .join('');
});
</script>

<template>
  <span class="figure free">{{ t('units.kilobytes', { value: vitals.freeKb }) }}</span>
  <svg :width="WIDTH" :height="HEIGHT" role="img" :aria-label="t('fleet.heapHelp')"><path :d="path" /></svg>
</template>

<style scoped>
.free {
  flex: 1;
}
svg {
  flex: none;
  overflow: visible;
  /* Shows how much of the ten minutes is still to come. */
  border-radius: 2px;
  background: var(--hover);
  fill: none;
  stroke: var(--accent);
  stroke-width: 1.5;
  stroke-linecap: round;
  stroke-linejoin: round;
}
</style>
