<script setup lang="ts">
import { LANGUAGES, t } from '../locales/i18n.ts';
import ModalDialog from '../shared/ModalDialog.vue';
import SegmentedChoice from '../shared/SegmentedChoice.vue';
import { keepsRunning, language, LANGUAGE_CHOICES, theme, THEMES } from './preferences.ts';

const emit = defineEmits<{ close: [] }>();
const isDesktop = window.mimiFleet !== undefined;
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
        <SegmentedChoice
          v-slot="{ choice }"
          v-model="language"
          :choices="LANGUAGE_CHOICES"
          class="push"
          :aria-label="t('preferences.language')"
        >
          {{ choice === 'system' ? t('preferences.system') : LANGUAGES[choice] }}
        </SegmentedChoice>
      </div>
      <div class="card-row">
        {{ t('preferences.theme') }}
        <SegmentedChoice
          v-slot="{ choice }"
          v-model="theme"
          :choices="THEMES"
          class="push"
          :aria-label="t('preferences.theme')"
        >
          {{ t(`preferences.${choice}`) }}
        </SegmentedChoice>
      </div>
      <label v-if="isDesktop" class="card-row">
        <span class="grow">
          {{ t('preferences.keepRunning') }}<br />
          <span class="small muted">{{ t('preferences.keepRunningHelp') }}</span>
        </span>
        <input v-model="keepsRunning" type="checkbox" />
      </label>
    </div>
  </ModalDialog>
</template>
