<script setup lang="ts">
import type { FirmwareImage } from '../../api/records.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import ModalDialog from '../shared/ModalDialog.vue';
import NoticeBar from '../shared/NoticeBar.vue';

const props = defineProps<{ board: ShownBoard; image: FirmwareImage }>();
const emit = defineEmits<{ close: []; confirm: [sha256: string] }>();

function confirm(): void {
  emit('confirm', props.image.sha256);
  emit('close');
}
</script>

<template>
  <ModalDialog
    :heading="t('firmware.confirm', { name: board.name, version: image.version })"
    :description="t('firmware.confirmHelp')"
    @close="emit('close')"
    @submit="confirm"
  >
    <NoticeBar tone="warning">{{ t('firmware.outputs') }}</NoticeBar>
    <template #actions>
      <button class="button primary">{{ t('firmware.updateAndRestart') }}</button>
    </template>
  </ModalDialog>
</template>
