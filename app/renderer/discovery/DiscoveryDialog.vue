<script setup lang="ts">
import { t } from '../locales/i18n.ts';
import ModalDialog from '../shared/ModalDialog.vue';
import InterfaceList from './InterfaceList.vue';
import ScanForm from './ScanForm.vue';

const emit = defineEmits<{ close: [] }>();
</script>

<template>
  <ModalDialog :heading="t('discovery.open')" :description="t('discovery.help')" @close="emit('close')">
    <InterfaceList />
    <ScanForm />
  </ModalDialog>
</template>
