<script setup lang="ts">
import { LoaderCircle } from '@lucide/vue';
import { t } from '../locales/i18n.ts';
</script>

<template>
  <p class="row muted loading"><LoaderCircle class="spin" />{{ t('common.loading') }}</p>
</template>

<style scoped>
/* Most loads end before this shows, so nothing flickers. */
.loading {
  margin: auto;
  padding: var(--space-6);
  animation: appear 0.2s 0.3s both;
}
@keyframes appear {
  from {
    opacity: 0;
  }
}
</style>
