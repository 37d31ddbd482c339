<script setup lang="ts">
import type { Component } from 'vue';

defineProps<{ icon: Component; heading: string; text?: string }>();
</script>

<template>
  <div class="empty">
    <span class="emblem"><component :is="icon" /></span>
    <h3>{{ heading }}</h3>
    <p v-if="text" class="muted">{{ text }}</p>
    <div v-if="$slots.default" class="stack next"><slot /></div>
  </div>
</template>

<style scoped>
.empty {
  display: flex;
  flex-direction: column;
  align-items: center;
  gap: var(--space-1);
  max-width: 440px;
  margin: auto;
  padding: var(--space-6);
  text-align: center;
  text-wrap: balance;
}
.emblem {
  display: flex;
  margin-bottom: var(--space-2);
  padding: 10px;
  border-radius: var(--radius-large);
  background: var(--hover);
  color: var(--muted);
}
.emblem .lucide {
  width: 20px;
  height: 20px;
}
.next {
  margin-top: var(--space-3);
}
</style>
