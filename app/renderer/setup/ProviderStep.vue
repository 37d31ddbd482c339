<script setup lang="ts">
import { computed } from 'vue';
import { PROVIDER_PRESETS } from '../../api/providers.ts';
import { t } from '../locales/i18n.ts';
import FormField from '../shared/FormField.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import { useWizard } from './wizard-store.ts';
import WizardSetting from './WizardSetting.vue';

const { values } = useWizard();
const preset = computed({
  get: () => PROVIDER_PRESETS.find(({ baseUrl }) => baseUrl === values['llm.baseUrl']) ?? null,
  // A key that was typed for one provider must not go to another.
  set: (chosen) =>
    Object.assign(values, {
      'llm.provider': chosen?.provider ?? 'openai',
      'llm.baseUrl': chosen?.baseUrl ?? '',
      'llm.apiKey': '',
      'llm.model': '',
    }),
});
</script>

<template>
  <FormField :label="t('wizard.step.provider')">
    <select v-model="preset" class="field">
      <option v-for="one in PROVIDER_PRESETS" :key="one.name" :value="one">{{ one.name }}</option>
      <option :value="null">{{ t('wizard.otherServer') }}</option>
    </select>
  </FormField>
  <WizardSetting name="llm.baseUrl" />
  <NoticeBar v-if="preset?.local">{{ t('wizard.localHelp') }}</NoticeBar>
  <FormField v-if="!preset" :label="t('wizard.api')">
    <select v-model="values['llm.provider']" class="field">
      <option value="openai">{{ t('settings.choices.openai') }}</option>
      <option value="anthropic">{{ t('settings.choices.anthropic') }}</option>
    </select>
  </FormField>
  <WizardSetting name="llm.apiKey" />
  <details>
    <summary class="muted">{{ t('wizard.proxy') }}</summary>
    <div class="stack">
      <WizardSetting name="proxy.host" />
      <WizardSetting name="proxy.port" />
      <FormField :label="t('settings.keys.proxy.type.label')">
        <select v-model="values['proxy.type']" class="field">
          <option :value="undefined">{{ t('settings.choices.http') }}</option>
          <option value="socks5">{{ t('settings.choices.socks5') }}</option>
        </select>
      </FormField>
    </div>
  </details>
</template>
