<script setup lang="ts">
import { shallowRef } from 'vue';
import { t } from '../locales/i18n.ts';

const emit = defineEmits<{ delete: [] }>();
const isAsking = shallowRef(false);

/** It takes two presses. The second half of a double click is no answer. */
function press({ detail: clicks }: MouseEvent): void {
  if (!isAsking.value) isAsking.value = true;
  else if (clicks < 2) emit('delete');
}
</script>

<template>
  <button
    type="button"
    class="button"
    :class="{ destructive: isAsking }"
    @click="press"
    @blur="isAsking = false"
  >
    {{ t(isAsking ? 'common.deleteNow' : 'common.delete') }}
  </button>
</template>
