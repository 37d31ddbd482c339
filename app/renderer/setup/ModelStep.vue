<script setup lang="ts">
import { t } from '../locales/i18n.ts';
import FormField from '../shared/FormField.vue';
import { useWizard } from './wizard-store.ts';

const wizard = useWizard();
</script>

<template>
  <select
    v-if="wizard.models.length > 0"
    v-model="wizard.values['llm.model']"
    size="7"
    class="card models"
    :aria-label="t('wizard.models')"
  >
    <option v-for="model in wizard.models" :key="model">{{ model }}</option>
  </select>
  <p v-else class="muted">{{ t('wizard.noModels') }}</p>
  <FormField :label="t('wizard.step.model')">
    <input v-model="wizard.values['llm.model']" class="field" required spellcheck="false" />
  </FormField>
</template>

<style scoped>
.models {
  padding: var(--space-1);
  color: inherit;
}
option {
  padding: var(--space-1) var(--space-2);
  border-radius: var(--radius);

  /* A browser paints its own colour over a plain background. */
  &:checked {
    background: linear-gradient(var(--accent-soft), var(--accent-soft));
    color: var(--text);
  }
}
</style>
