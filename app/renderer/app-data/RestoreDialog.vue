<script setup lang="ts">
import { shallowRef } from 'vue';
import type { DataRestore } from '../../api/app-data.ts';
import { holdsData, sendBackup } from '../../api/backup-transfer.ts';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useQuery } from '../connection/use-query.ts';
import { t } from '../locales/i18n.ts';
import BusyButton from '../shared/BusyButton.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import FileButton from '../shared/FileButton.vue';
import { formatDateTime } from '../shared/format.ts';
import FormField from '../shared/FormField.vue';
import ModalDialog from '../shared/ModalDialog.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import { describeHoldings } from './describe.ts';
import TransferProgress from './TransferProgress.vue';
import { useTransfer } from './use-transfer.ts';

const emit = defineEmits<{ close: [] }>();
const { progress, report } = useTransfer();
const file = shallowRef<File | null>(null);
const passphrase = shallowRef('');
const restored = shallowRef<DataRestore | null>(null);
const { data: present } = useQuery(
  async () => ({ holds: await call('data.holdings', {}) }),
  () => restored.value === null,
);

const restore = useAction(async () => {
  if (!file.value) return;
  await sendBackup({ call }, file.value, (piece) => new Uint8Array(piece).toBase64(), report);
  report({ phase: 'unpacking', done: 0, total: 0 });
  restored.value = await call('data.restore', { passphrase: passphrase.value });
});
</script>

<template>
  <ModalDialog
    :heading="t('dialogs.restoreData')"
    :description="t('appData.restoreHelp')"
    @close="emit('close')"
    @submit="restore.run"
  >
    <template v-if="restored">
      <NoticeBar tone="good">
        <strong>{{ t('appData.restored', { time: formatDateTime(restored.madeAt) }) }}</strong>
        <p>{{ describeHoldings(restored.holds) }}</p>
      </NoticeBar>
      <NoticeBar v-if="restored.pausedRollouts > 0" tone="warning">
        {{ t('appData.paused', { count: restored.pausedRollouts }) }}
      </NoticeBar>
      <p v-if="holdsData(present?.holds ?? null)" class="small muted">
        {{ t('appData.setAside') }} <span class="mono verbatim">{{ restored.setAsideIn }}</span>
      </p>
    </template>
    <template v-else>
      <div class="row">
        <FileButton :aria-disabled="restore.busy" @pick="file = $event">
          {{ t('appData.choose') }}
        </FileButton>
        <span class="mono clip grow" :title="file?.name">{{ file?.name }}</span>
      </div>
      <FormField :label="t('appData.passphrase')">
        <input
          v-model="passphrase"
          type="password"
          class="field"
          autocomplete="off"
          :readonly="restore.busy"
        />
      </FormField>
      <NoticeBar v-if="present && holdsData(present.holds)" tone="warning">
        {{ t('appData.replaces') }}
        <p v-if="present.holds" class="small">{{ describeHoldings(present.holds) }}</p>
      </NoticeBar>
      <TransferProgress v-if="restore.busy && progress" :progress />
      <ErrorNotice :error="restore.error" :lead="t('appData.restoreFailed')" />
    </template>
    <template v-if="!restored" #actions>
      <BusyButton class="primary" :busy="restore.busy" :disabled="!file || !passphrase">
        {{ t('appData.restore') }}
      </BusyButton>
    </template>
  </ModalDialog>
</template>
