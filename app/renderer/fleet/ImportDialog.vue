<script setup lang="ts">
import { shallowRef } from 'vue';
import type { Results } from '../../api/methods.ts';
import { useTab } from '../board/tab-store.ts';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import FileButton from '../shared/FileButton.vue';
import ModalDialog from '../shared/ModalDialog.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import { readUpload } from '../shared/upload.ts';
import { useFleet } from './fleet-store.ts';

const emit = defineEmits<{ close: [] }>();
const fleet = useFleet();
const tab = useTab();
const imported = shallowRef<Results['images.import'] | null>(null);

const importDump = useAction(async (file: File) => {
  imported.value = null;
  imported.value = await call('images.import', { fileName: file.name, data: await readUpload(file) });
  fleet.select(imported.value.board.id);
  tab.current = 'memory';
});
</script>

<template>
  <ModalDialog :heading="t('import.heading')" :description="t('import.help')" @close="emit('close')">
    <div>
      <FileButton :busy="importDump.busy" @pick="importDump.run">{{ t('import.choose') }}</FileButton>
    </div>
    <ErrorNotice :error="importDump.error" :lead="t('import.failed')" />
    <template v-if="imported">
      <NoticeBar tone="good">{{
        t('import.done', { count: imported.files, name: imported.board.name })
      }}</NoticeBar>
      <NoticeBar v-if="imported.problems.length > 0" tone="warning">
        <p v-for="problem in imported.problems" :key="problem">{{ problem }}</p>
      </NoticeBar>
    </template>
  </ModalDialog>
</template>
