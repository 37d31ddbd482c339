<script setup lang="ts">
import { shallowRef } from 'vue';
import { t } from '../locales/i18n.ts';
import LogView from './LogView.vue';
import RetentionDialog from './RetentionDialog.vue';

const isSettingRetention = shallowRef(false);
</script>

<template>
  <section class="pane" :aria-label="t('pages.logs')">
    <LogView :board-id="null">
      <template #actions>
        <button class="button" @click="isSettingRetention = true">{{ t('logs.retention.open') }}</button>
      </template>
    </LogView>
    <RetentionDialog v-if="isSettingRetention" @close="isSettingRetention = false" />
  </section>
</template>
