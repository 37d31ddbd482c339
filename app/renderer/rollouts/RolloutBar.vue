<script setup lang="ts">
import { computed } from 'vue';
import type { Rollout } from '../../api/rollouts.ts';

const props = defineProps<{ rollout: Rollout }>();
const shares = computed(() => {
  const { counts, total } = props.rollout;
  const percent = (...parts: (number | undefined)[]): string =>
    `${(100 * parts.reduce<number>((sum, part) => sum + (part ?? 0), 0)) / (total || 1)}%`;
  return {
    done: percent(counts.updated, counts.skipped),
    failed: percent(counts.failed, counts['rolled-back']),
  };
});
</script>

<template>
  <span class="bar" aria-hidden="true">
    <span class="done" :style="{ width: shares.done }" />
    <span class="failed" :style="{ width: shares.failed }" />
  </span>
</template>

<style scoped>
.bar {
  display: flex;
  flex: none;
  height: 4px;
  overflow: hidden;
  border-radius: 2px;
  background: var(--line);
}
.done {
  background: var(--accent);
}
.failed {
  background: var(--danger);
}
</style>
