<script setup lang="ts">
import { LoaderCircle } from '@lucide/vue';
import type { Component } from 'vue';

/** It cannot be pressed while `busy`, when a spinner stands in for its icon. */
defineProps<{ busy: boolean; disabled?: boolean; icon?: Component; type?: 'button' }>();
const emit = defineEmits<{ click: [] }>();
</script>

<template>
  <button :type class="button" :disabled="disabled" :aria-disabled="busy" @click="emit('click')">
    <LoaderCircle v-if="busy" class="spin" /><component :is="icon" v-else-if="icon" /><slot />
  </button>
</template>
