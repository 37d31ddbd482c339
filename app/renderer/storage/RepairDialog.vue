<script setup lang="ts">
import { shallowRef } from 'vue';
import type { RepairReport } from '../../api/storage.ts';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { t } from '../locales/i18n.ts';
import BusyButton from '../shared/BusyButton.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import ModalDialog from '../shared/ModalDialog.vue';
import NoticeBar from '../shared/NoticeBar.vue';

const COUNTS = ['pairings', 'fileVersions', 'messages', 'logLines'] as const;

const emit = defineEmits<{ close: [] }>();
const report = shallowRef<RepairReport | null>(null);
const repair = useAction(async () => (report.value = await call('data.repair', {})));
</script>

<template>
  <ModalDialog
    :heading="t('storage.heading')"
    :description="t('storage.help')"
    @close="emit('close')"
    @submit="repair.run()"
  >
    <template v-if="report?.wasDamaged">
      <NoticeBar :tone="report.hasGaps ? 'warning' : 'good'">
        {{ t(report.hasGaps ? 'storage.repairedInPart' : 'storage.repaired') }}
      </NoticeBar>
      <dl class="saved">
        <template v-for="name in COUNTS" :key="name">
          <dt class="muted">{{ t(`storage.saved.${name}`) }}</dt>
          <dd>{{ report[name].toLocaleString() }}</dd>
        </template>
        <dt class="muted">{{ t('storage.keptIn') }}</dt>
        <dd class="mono">{{ report.keptIn }}</dd>
      </dl>
    </template>
    <NoticeBar v-else-if="report" tone="good">{{ t('storage.sound') }}</NoticeBar>
    <ErrorNotice :error="repair.error" />
    <template v-if="!report" #actions>
      <BusyButton class="primary" :busy="repair.busy">
        {{ t(repair.busy ? 'storage.working' : 'storage.start') }}
      </BusyButton>
    </template>
  </ModalDialog>
</template>

<style scoped>
.saved {
  display: grid;
  grid-template-columns: max-content 1fr;
  gap: var(--space-1) var(--space-4);
  align-items: baseline;
  margin: 0;
}
dd {
  margin: 0;
  overflow-wrap: anywhere;
}
</style>
