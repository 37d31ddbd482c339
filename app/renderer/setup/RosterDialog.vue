<script setup lang="ts">
import { computed, reactive, ref, shallowRef, watch } from 'vue';
import type { PlannedRow, RosterResult, SetupProgress } from '../../api/setup-records.ts';
import { call, useEvent } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import PortPicker from '../flashing/PortPicker.vue';
import { localAdvice, t } from '../locales/i18n.ts';
import BlinkButton from '../manage/BlinkButton.vue';
import ExportControls from '../manage/ExportControls.vue';
import BusyButton from '../shared/BusyButton.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import FileButton from '../shared/FileButton.vue';
import ModalDialog from '../shared/ModalDialog.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import { readUpload } from '../shared/upload.ts';
import BuildChoice from './BuildChoice.vue';

type Row = PlannedRow & Partial<RosterResult>;

const emit = defineEmits<{ close: [] }>();
const file = shallowRef<{ name: string; data: string } | null>(null);
const ports = ref<string[]>([]);
const overwrite = ref<string[]>([]);
const plan = shallowRef<{ rows: Row[]; remarks: string[] } | null>(null);
const steps = reactive(new Map<string, SetupProgress['step']>());
useEvent('setup.progress', ({ name, step }) => steps.set(name, step));
// What is run must be what was shown.
watch([file, () => ports.value.join()], () => ([plan.value, overwrite.value] = [null, []]));

const pick = useAction(
  async (picked: File) => (file.value = { name: picked.name, data: await readUpload(picked) }),
);
const go = useAction(async () => {
  const roster = { data: file.value?.data ?? '', ports: [...ports.value] };
  steps.clear();
  plan.value = await (plan.value
    ? call('roster.run', { ...roster, overwrite: [...overwrite.value] })
    : call('roster.plan', roster));
});
const doneIds = computed(
  () =>
    plan.value?.rows.flatMap(({ id, result }) => (id && result && result !== 'unconfirmed' ? id : [])) ?? [],
);

function stateOf({ name, result, action }: Row): string {
  const step = go.busy ? steps.get(name) : undefined;
  if (step) return t(`roster.step.${step}`);
  return result ? t(`roster.result.${result}`) : t(`roster.action.${action}`);
}
</script>

<template>
  <ModalDialog
    :heading="t('dialogs.roster')"
    :description="t('roster.help')"
    wide
    @close="emit('close')"
    @submit="go.run()"
  >
    <div class="row">
      <FileButton :busy="pick.busy" @pick="pick.run">{{ t('roster.choose') }}</FileButton>
      <span class="clip muted">{{ file?.name }}</span>
    </div>
    <PortPicker v-model="ports" />
    <BuildChoice />
    <NoticeBar v-for="remark in plan?.remarks" :key="remark" tone="warning">{{ remark }}</NoticeBar>
    <ul v-if="plan" class="card" :aria-label="t('roster.rows')">
      <li v-for="row in plan.rows" :key="row.line" class="card-row">
        <div class="grow">
          <p class="row">
            <strong class="clip">{{ row.name }}</strong>
            <span v-for="tag in row.tags" :key="tag" class="badge">{{ tag }}</span>
            <span class="small muted clip">{{ [row.profile, row.port].filter(Boolean).join(' · ') }}</span>
          </p>
          <p v-if="row.problem" class="small muted">{{ localAdvice(row.problem) }}</p>
          <label v-if="row.warning && (row.result ?? 'unconfirmed') === 'unconfirmed'" class="row small">
            <input v-model="overwrite" type="checkbox" :value="row.port" />{{ row.warning }}
          </label>
        </div>
        <span
          class="badge"
          :class="{
            warning: row.result === 'failed' || row.result === 'unconfirmed',
            accent: row.result === 'set-up',
          }"
          >{{ stateOf(row) }}</span
        >
        <BlinkButton v-if="row.id" :board-id="row.id" class="compact" />
      </li>
    </ul>
    <ExportControls v-if="doneIds.length > 0" :board-ids="doneIds" />
    <ErrorNotice :error="go.error ?? pick.error" />
    <template #actions>
      <BusyButton class="primary" :busy="go.busy" :disabled="!file">
        {{ t(plan ? 'roster.run' : 'profiles.preview') }}
      </BusyButton>
    </template>
  </ModalDialog>
</template>
