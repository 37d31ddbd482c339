<script setup lang="ts">
import { computed } from 'vue';
import type { Copy } from '../../api/memory-records.ts';
import { t } from '../locales/i18n.ts';

const props = defineProps<{ copy: Copy | undefined; sha256: string | null }>();
const state = computed(() => {
  if (!props.copy?.sha256) return 'missing';
  return props.copy.sha256 === props.sha256 ? 'same' : 'differs';
});
</script>

<template>
  <span v-if="copy?.edit" class="badge warning">{{ t(`memory.mark.${copy.edit}`) }}</span>
  <span v-else class="badge" :class="{ accent: state === 'same', warning: state === 'differs' }">
    {{ t(`plan.copy.${state}`) }}
  </span>
</template>
