<script setup lang="ts">
import type { ErrorData } from '../../api/errors.ts';
import { describeError, t } from '../locales/i18n.ts';
import NoticeBar from './NoticeBar.vue';

defineProps<{ error: ErrorData | null; lead?: string; flush?: boolean; retry?: () => void }>();
</script>

<template>
  <NoticeBar v-if="error" tone="danger" :flush>
    <strong v-if="lead" class="lead">{{ lead }}</strong>
    {{ describeError(error) }}
    <template v-if="retry" #actions>
      <button class="button compact" @click="retry()">{{ t('common.retry') }}</button>
    </template>
  </NoticeBar>
</template>

<style scoped>
.lead {
  display: block;
}
</style>
