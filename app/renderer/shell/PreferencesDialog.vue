<script setup lang="ts">
import { LANGUAGES, t } from '../locales/i18n.ts';
import ModalDialog from '../shared/ModalDialog.vue';
import { language, theme, THEMES } from './preferences.ts';

const emit = defineEmits<{ close: [] }>();
</script>

<template>
  <ModalDialog
    :heading="t('dialogs.preferences')"
    :description="t('preferences.help')"
    @close="emit('close')"
  >
    <div class="card">
      <div class="card-row">
        {{ t('preferences.language') }}
        <div class="segments push" role="group" :aria-label="t('preferences.language')">
          <button
            v-for="(name, choice) in { system: t('preferences.system'), ...LANGUAGES }"
            :key="choice"
            type="button"
            :aria-pressed="language === choice"
            @click="language = choice"
          >
            {{ name }}
          </button>
        </div>
      </div>
      <div class="card-row">
        {{ t('preferences.theme') }}
        <div class="segments push" role="group" :aria-label="t('preferences.theme')">
          <button
            v-for="choice in THEMES"
            :key="choice"
            type="button"
            :aria-pressed="theme === choice"
            @click="theme = choice"
          >
            {{ t(`preferences.${choice}`) }}
          </button>
        </div>
      </div>
    </div>
  </ModalDialog>
</template>
