<script setup lang="ts">
import { computed, shallowRef } from 'vue';
import type { DataBackup } from '../../api/app-data.ts';
import { fetchBackup } from '../../api/backup-transfer.ts';
import { MIN_PASSPHRASE_LENGTH } from '../../api/limits.ts';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { t } from '../locales/i18n.ts';
import BusyButton from '../shared/BusyButton.vue';
import { download } from '../shared/download.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import { formatBytes, toLocalField } from '../shared/format.ts';
import FormField from '../shared/FormField.vue';
import ModalDialog from '../shared/ModalDialog.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import { describeHoldings } from './describe.ts';
import TransferProgress from './TransferProgress.vue';
import { useTransfer } from './use-transfer.ts';

const emit = defineEmits<{ close: [] }>();
const { progress, report } = useTransfer();
const passphrase = shallowRef('');
const repeated = shallowRef('');
const made = shallowRef<{ backup: DataBackup; file: Blob } | null>(null);
const name = `mimifleet-${toLocalField(Date.now(), 'minute').slice(0, 10)}.tar.gz.age`;

const differs = computed(() => !passphrase.value.startsWith(repeated.value));
const isReady = computed(
  () => Array.from(passphrase.value).length >= MIN_PASSPHRASE_LENGTH && passphrase.value === repeated.value,
);

const backUp = useAction(async () => {
  report({ phase: 'copying', done: 0, total: 0 });
  const backup = await call('data.backup', { passphrase: passphrase.value });
  // A browser moves blobs to its disk as they add up.
  const pieces: Blob[] = [];
  for await (const piece of fetchBackup({ call }, backup, report))
    pieces.push(new Blob([Uint8Array.fromBase64(piece)]));
  made.value = { backup, file: new Blob(pieces) };
  save();
});

function save(): void {
  if (made.value) download(name, made.value.file, 'application/octet-stream');
}
</script>

<template>
  <ModalDialog
    :heading="t('dialogs.backUpData')"
    :description="t('appData.backUpHelp')"
    @close="emit('close')"
    @submit="backUp.run"
  >
    <NoticeBar v-if="made" tone="good">
      <strong>{{ t('appData.backedUp') }}</strong>
      <p>{{ describeHoldings(made.backup.holds) }}</p>
      <p class="small">{{ name }} · {{ formatBytes(made.backup.size) }}</p>
      <template #actions>
        <button type="button" class="button compact" @click="save">{{ t('appData.saveAgain') }}</button>
      </template>
    </NoticeBar>
    <template v-else>
      <FormField :label="t('appData.passphrase')">
        <input
          v-model="passphrase"
          type="password"
          class="field"
          autocomplete="new-password"
          :readonly="backUp.busy"
        />
      </FormField>
      <FormField :label="t('appData.repeat')">
        <input
          v-model="repeated"
          type="password"
          class="field"
          autocomplete="new-password"
          :aria-invalid="differs"
          :readonly="backUp.busy"
        />
      </FormField>
      <p v-if="differs" class="small danger" role="alert">{{ t('appData.differs') }}</p>
      <p class="small muted">{{ t('appData.passphraseHelp', { least: MIN_PASSPHRASE_LENGTH }) }}</p>
      <TransferProgress v-if="backUp.busy && progress" :progress />
      <ErrorNotice :error="backUp.error" :lead="t('appData.backUpFailed')" />
    </template>
    <template v-if="!made" #actions>
      <BusyButton class="primary" :busy="backUp.busy" :disabled="!isReady">{{
        t('appData.backUp')
      }}</BusyButton>
    </template>
  </ModalDialog>
</template>
