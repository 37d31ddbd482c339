<script setup lang="ts">
import { RefreshCw } from '@lucide/vue';
import { t } from '../locales/i18n.ts';
import BusyButton from '../shared/BusyButton.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import FormField from '../shared/FormField.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import { useWizard } from './wizard-store.ts';

const wizard = useWizard();
</script>

<template>
  <div class="row">
    <h3>{{ t('wizard.networks') }}</h3>
    <BusyButton
      type="button"
      class="quiet compact push"
      :busy="wizard.scan.busy"
      :icon="RefreshCw"
      @click="wizard.scan.run()"
    >
      {{ t('wizard.scan') }}
    </BusyButton>
  </div>
  <div
    v-if="wizard.networks.length > 0"
    class="card networks"
    role="radiogroup"
    :aria-label="t('wizard.networks')"
  >
    <label v-for="{ ssid, rssi, security } in wizard.networks" :key="ssid" class="card-row">
      <input v-model="wizard.form.ssid" type="radio" :value="ssid" />
      <span class="grow clip">{{ ssid }}</span>
      <span v-if="security !== 'password'" class="badge" :class="{ warning: security === 'enterprise' }">{{
        t(`wizard.${security}`)
      }}</span>
      <span class="small muted figure">{{ t('units.dbm', { value: rssi }) }}</span>
    </label>
  </div>
  <ErrorNotice :error="wizard.scan.error" />
  <NoticeBar
    v-if="
      wizard.networks.some(({ ssid, security }) => ssid === wizard.form.ssid && security === 'enterprise')
    "
    tone="warning"
  >
    {{ t('wizard.enterpriseHelp') }}
  </NoticeBar>
  <FormField :label="t('wizard.ssid')"
    ><input v-model="wizard.form.ssid" class="field" spellcheck="false"
  /></FormField>
  <FormField :label="t('wizard.password')"
    ><input v-model="wizard.form.password" class="field" type="password" autocomplete="off"
  /></FormField>
</template>

<style scoped>
.networks {
  max-height: 170px;
  overflow-y: auto;
}
</style>
