<script setup lang="ts">
import { call } from '../connection/engine.ts';
import { useFleet } from '../fleet/fleet-store.ts';
import { t } from '../locales/i18n.ts';
import PromptDialog from '../shared/PromptDialog.vue';

const emit = defineEmits<{ close: [] }>();
const fleet = useFleet();

async function add(address: string): Promise<void> {
  fleet.select((await call('fleet.addAddress', { address })).id);
}
</script>

<template>
  <PromptDialog
    :heading="t('address.heading')"
    :description="t('address.help')"
    :label="t('address.label')"
    :example="t('address.example')"
    :verb="t('address.find')"
    :accept="add"
    @close="emit('close')"
  />
</template>
