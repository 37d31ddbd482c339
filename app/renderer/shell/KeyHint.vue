<script setup lang="ts">
import { showKeys } from './keys.ts';

defineProps<{ keys: string | undefined }>();
</script>

<template>
  <kbd v-if="keys">{{ showKeys(keys) }}</kbd>
</template>
