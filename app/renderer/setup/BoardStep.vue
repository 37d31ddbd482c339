<script setup lang="ts">
import { shallowRef, watch } from 'vue';
import type { FlashProgress } from '../../api/flashing.ts';
import { useEvent } from '../connection/engine.ts';
import PortPicker from '../flashing/PortPicker.vue';
import { t } from '../locales/i18n.ts';
import FormField from '../shared/FormField.vue';
import BuildChoice from './BuildChoice.vue';
import { useWizard } from './wizard-store.ts';

const wizard = useWizard();
const progress = shallowRef<FlashProgress | null>(null);
useEvent('flash.progress', (now) => {
  if (wizard.form.ports.includes(now.port)) progress.value = now;
});
// Consent is for one board.
watch(
  () => wizard.form.ports.join(),
  () => (wizard.form.overwrite = false),
);
</script>

<template>
  <PortPicker v-model="wizard.form.ports" />
  <BuildChoice v-slot="{ builds }">
    <FormField :label="t('flash.firmware')">
      <select v-model="wizard.form.sha256" class="field">
        <option value="">{{ t('wizard.newest') }}</option>
        <option v-for="{ sha256, version } in builds" :key="sha256" :value="sha256">{{ version }}</option>
      </select>
    </FormField>
  </BuildChoice>
  <label v-if="wizard.occupied === wizard.form.ports.join()" class="row">
    <input v-model="wizard.form.overwrite" type="checkbox" />{{ t('wizard.overwrite') }}
  </label>
  <div v-if="wizard.next.busy" class="stack" role="status">
    <p class="small muted">{{ progress ? t(`flash.phase.${progress.phase}`) : t('wizard.identifying') }}</p>
    <progress :value="progress?.done ?? 0" :max="progress?.total || 1" />
  </div>
</template>
