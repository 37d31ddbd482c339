<script setup lang="ts">
import { t } from '../locales/i18n.ts';
import FormField from '../shared/FormField.vue';
import { EXTRA_KEYS, useWizard } from './wizard-store.ts';
import WizardSetting from './WizardSetting.vue';

const wizard = useWizard();
</script>

<template>
  <FormField :label="t('fleet.column.name')"
    ><input v-model="wizard.form.name" class="field" required spellcheck="false"
  /></FormField>
  <WizardSetting v-for="name in EXTRA_KEYS" :key="name" :name />
</template>
