<script setup lang="ts">
import { computed, shallowRef } from 'vue';
import type { ErrorData } from '../../api/errors.ts';
import type { HeapRegion } from '../../api/telemetry-records.ts';
import { call } from '../connection/engine.ts';
import { useQuery } from '../connection/use-query.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import LoadingState from '../shared/LoadingState.vue';
import ModalDialog from '../shared/ModalDialog.vue';
import { type Span, toLines } from '../../api/heap-comparison.ts';
import SegmentedChoice from '../shared/SegmentedChoice.vue';
import CompareChart from './CompareChart.vue';
import ExportButton from './ExportButton.vue';
import { type Range, RANGES } from './ranges.ts';
import { REGIONS } from './series.ts';

/** More cannot be told apart. */
const MAX_LINES = 6;
const GROUPINGS = ['board', 'version'] as const;
const LONG_RANGES: Range[] = ['hour', 'day', 'week', 'month'];

const props = defineProps<{ boards: ShownBoard[] }>();
const emit = defineEmits<{ close: [] }>();

const by = shallowRef<'board' | 'version'>(props.boards.length > MAX_LINES ? 'version' : 'board');
const region = shallowRef<HeapRegion>('internal');
const range = shallowRef<Range>('hour');
const exportError = shallowRef<ErrorData | null>(null);

const { data, error, reload } = useQuery(
  async () => {
    const to = Date.now();
    const span: Span = [to - RANGES[range.value], to];
    const all = toLines(props.boards, by.value);
    const query = { from: span[0], to, sinceUpdate: by.value === 'version' };
    const loaded = await Promise.all(
      all.slice(0, MAX_LINES).map(async ({ label, boardIds }) => ({
        label,
        ...(await call('heap.compare', { ...query, boardIds })),
      })),
    );
    return { span, loaded, leftOut: all.length - loaded.length };
  },
  () => by.value + range.value,
);
const lines = computed(
  () => data.value?.loaded.map((line) => ({ label: line.label, values: line[region.value] })) ?? [],
);
</script>

<template>
  <ModalDialog
    :heading="t('heap.compare.heading')"
    :description="t(`heap.compare.help.${by}`)"
    wide
    @close="emit('close')"
  >
    <div class="row">
      <SegmentedChoice
        v-slot="{ choice }"
        v-model="by"
        :choices="GROUPINGS"
        :aria-label="t('heap.compare.byLabel')"
      >
        {{ t(`heap.compare.by.${choice}`) }}
      </SegmentedChoice>
      <SegmentedChoice
        v-slot="{ choice }"
        v-model="region"
        :choices="REGIONS"
        :aria-label="t('board.tab.heap')"
      >
        {{ t(`heap.region.${choice}`) }}
      </SegmentedChoice>
      <SegmentedChoice
        v-slot="{ choice }"
        v-model="range"
        :choices="LONG_RANGES"
        class="push"
        :aria-label="t('heap.rangeLabel')"
      >
        {{ t(`heap.range.${choice}`) }}
      </SegmentedChoice>
      <ExportButton
        v-if="data"
        v-model:error="exportError"
        :board-ids="boards.map(({ id }) => id)"
        :span="data.span"
      />
    </div>
    <ErrorNotice :error="error ?? exportError" :retry="reload" />
    <CompareChart v-if="data" :key="lines.length" :lines :span="data.span" />
    <LoadingState v-else-if="!error" />
    <p v-if="data?.leftOut" class="small muted">{{ t('heap.compare.leftOut', { count: data.leftOut }) }}</p>
  </ModalDialog>
</template>
