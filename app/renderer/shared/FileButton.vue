<script setup lang="ts">
import { FileUp, LoaderCircle } from '@lucide/vue';
import { useFileDialog } from '@vueuse/core';

defineProps<{ busy: boolean }>();
const emit = defineEmits<{ pick: [file: File] }>();

// Reset, so that a file which was rebuilt under the same name can be picked again.
const { open, onChange } = useFileDialog({ multiple: false, reset: true });
onChange((files) => {
  if (files?.[0]) emit('pick', files[0]);
});
</script>

<template>
  <button type="button" class="button" :disabled="busy" @click="open()">
    <LoaderCircle v-if="busy" class="spin" /><FileUp v-else /><slot />
  </button>
</template>
