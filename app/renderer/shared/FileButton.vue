<script setup lang="ts">
import { FileUp } from '@lucide/vue';
import { useFileDialog } from '@vueuse/core';
import BusyButton from './BusyButton.vue';

defineProps<{ busy?: boolean }>();
const emit = defineEmits<{ pick: [file: File] }>();

// Reset, so that a file which was rebuilt under the same name can be picked again.
const { open, onChange } = useFileDialog({ multiple: false, reset: true });
onChange((files) => {
  if (files?.[0]) emit('pick', files[0]);
});
</script>

<template>
  <BusyButton type="button" :busy :icon="FileUp" @click="open()">
    <slot />
  </BusyButton>
</template>
