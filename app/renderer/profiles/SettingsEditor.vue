<script setup lang="ts">
import { X } from '@lucide/vue';
import { t } from '../locales/i18n.ts';
import { isSecret, SETTING_KEYS } from '../setup/setting-keys.ts';

const values = defineModel<Record<string, string>>({ required: true });

function set(key: string, event: Event): void {
  values.value = { ...values.value, [key]: (event.target as HTMLInputElement).value };
}

function add(event: Event): void {
  const select = event.target as HTMLSelectElement;
  values.value = { ...values.value, [select.value]: '' };
  select.value = '';
}

function remove(key: string): void {
  values.value = Object.fromEntries(Object.entries(values.value).filter(([other]) => other !== key));
}
</script>

<template>
  <div class="card">
    <div v-for="(value, key) in values" :key class="card-row">
      <span class="mono key">{{ key }}</span>
      <input
        :value
        class="field grow"
        :type="isSecret(key) ? 'password' : 'text'"
        :aria-label="key"
        :placeholder="t('profiles.default')"
        autocomplete="off"
        spellcheck="false"
        @focus="isSecret(key) && ($event.target as HTMLInputElement).select()"
        @input="set(key, $event)"
      />
      <button
        type="button"
        class="button quiet icon"
        :title="t('profiles.takeOut', { key })"
        @click="remove(key)"
      >
        <X />
      </button>
    </div>
    <div class="card-row">
      <select class="field" :aria-label="t('profiles.addSetting')" @change="add">
        <option value="">{{ t('profiles.addSetting') }}</option>
        <option v-for="key in SETTING_KEYS.filter((one) => !(one in values))" :key>{{ key }}</option>
      </select>
    </div>
  </div>
</template>

<style scoped>
.key {
  flex: none;
  width: 140px;
}
</style>
