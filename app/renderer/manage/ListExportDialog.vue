<script setup lang="ts">
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import ModalDialog from '../shared/ModalDialog.vue';
import ExportControls from './ExportControls.vue';

defineProps<{ boards: ShownBoard[] }>();
const emit = defineEmits<{ close: [] }>();
</script>

<template>
  <ModalDialog :heading="t('roster.export')" :description="t('roster.exportHelp')" @close="emit('close')">
    <ExportControls :board-ids="boards.map(({ id }) => id)" />
  </ModalDialog>
</template>
