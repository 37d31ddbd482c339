<script setup lang="ts">
import { call, useEvent } from '../connection/engine.ts';
import { useQuery } from '../connection/use-query.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { localAdvice, t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import { formatBytes, formatDateTime, MISSING } from '../shared/format.ts';
import { RESULT_LOOKS } from '../rollouts/results.ts';

const props = defineProps<{ board: ShownBoard }>();

const { data: records, error, reload } = useQuery(() => call('updates.history', { boardId: props.board.id }));
useEvent('rollouts.changed', reload);
</script>

<template>
  <section class="stack" :aria-label="t('firmware.history')">
    <h3>{{ t('firmware.history') }}</h3>
    <ErrorNotice :error :retry="reload" />
    <ul v-if="records" class="card">
      <li v-for="(record, index) in records" :key="index" class="card-row">
        <div class="grow">
          <p class="row">
            <component :is="RESULT_LOOKS[record.result].icon" :class="RESULT_LOOKS[record.result].tone" />
            <span class="result">{{ t(`firmware.result.${record.result}`) }}</span>
            <span class="mono clip">{{ record.fromVersion ?? MISSING }} → {{ record.toVersion }}</span>
            <span class="small muted figure push">
              {{ t('firmware.sentBytes', { size: formatBytes(record.sentBytes) }) }} ·
              {{ formatDateTime(record.at) }}
            </span>
          </p>
          <p v-if="record.reason" class="small muted reason">{{ localAdvice(record.reason) }}</p>
        </div>
      </li>
      <li v-if="records.length === 0" class="card-row muted">{{ t('firmware.noHistory') }}</li>
    </ul>
  </section>
</template>

<style scoped>
.result {
  flex: none;
  min-width: 80px;
}
.reason {
  margin-left: 23px;
}
</style>
