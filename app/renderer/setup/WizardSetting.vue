<script setup lang="ts">
import { tIfKnown } from '../locales/i18n.ts';
import FormField from '../shared/FormField.vue';
import { isSecret } from './setting-keys.ts';
import { useWizard } from './wizard-store.ts';

defineProps<{ name: string }>();
const wizard = useWizard();
</script>

<template>
  <FormField :label="tIfKnown(`wizard.key.${name}`) ?? tIfKnown(`settings.keys.${name}.label`) ?? name">
    <input
      v-model="wizard.values[name]"
      class="field"
      :type="isSecret(name) ? 'password' : 'text'"
      autocomplete="off"
      spellcheck="false"
    />
  </FormField>
</template>
