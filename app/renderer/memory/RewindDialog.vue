<script setup lang="ts">
import { shallowRef } from 'vue';
import type { RestorePoint } from '../../api/memory-records.ts';
import { call } from '../connection/engine.ts';
import { useQuery } from '../connection/use-query.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import { formatLogTime } from '../shared/format.ts';
import PlanDialog from './PlanDialog.vue';

const props = defineProps<{ board: ShownBoard }>();
const emit = defineEmits<{ close: [] }>();
const boardId = props.board.id;
const { data: points, error } = useQuery(() => call('memory.restorePoints', { boardId }));
const at = shallowRef(0);

function describe({ at: time, written, removed, path }: RestorePoint): string {
  const what = written + removed === 1 ? path : t('memory.rewind.files', { count: written + removed });
  const loss = removed > 0 ? [t('memory.rewind.removed', { count: removed })] : [];
  return [formatLogTime(time), what, ...loss].join(' · ');
}
</script>

<template>
  <PlanDialog
    :heading="t('memory.rewind.heading')"
    :description="t('memory.rewind.help')"
    :verb="t('memory.rewind.verb')"
    :choice="at ? String(at) : null"
    :run="(dryRun) => call('memory.restore', { boardId, at, dryRun })"
    @close="emit('close')"
  >
    <select v-model="at" class="field" :aria-label="t('memory.rewind.time')">
      <option :value="0" disabled>{{ t('memory.rewind.time') }}</option>
      <option v-for="point in points" :key="point.at" :value="point.at">{{ describe(point) }}</option>
    </select>
    <ErrorNotice :error />
  </PlanDialog>
</template>
