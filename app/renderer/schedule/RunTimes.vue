<script setup lang="ts">
import { t } from '../locales/i18n.ts';
import { formatMoment, MISSING } from '../shared/format.ts';

defineProps<{ lastRun: number | null; nextRun: number | null }>();
const show = (at: number | null): string => (at === null ? MISSING : formatMoment(at));
</script>

<template>
  <dl class="small figure">
    <dt class="muted">{{ t('schedule.next') }}</dt>
    <dd>{{ show(nextRun) }}</dd>
    <dt class="muted">{{ t('schedule.last') }}</dt>
    <dd>{{ show(lastRun) }}</dd>
  </dl>
</template>

<style scoped>
dl {
  display: grid;
  flex: none;
  grid-template-columns: auto minmax(112px, auto);
  column-gap: var(--space-2);
}
</style>
