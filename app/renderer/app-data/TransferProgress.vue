<script setup lang="ts">
import type { DataProgress } from '../../api/app-data.ts';
import { t } from '../locales/i18n.ts';

defineProps<{ progress: DataProgress }>();
</script>

<template>
  <label class="stack">
    <span class="small muted">{{ t(`appData.phase.${progress.phase}`) }}</span>
    <progress :value="progress.done" :max="progress.total || 1" />
  </label>
</template>
