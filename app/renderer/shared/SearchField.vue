<script setup lang="ts">
import { Search } from '@lucide/vue';

defineProps<{ label: string }>();
const text = defineModel<string>({ required: true });
</script>

<template>
  <label class="search">
    <Search class="muted" />
    <input
      v-model="text"
      class="field"
      type="search"
      maxlength="200"
      spellcheck="false"
      :aria-label="label"
      :placeholder="label"
    />
  </label>
</template>

<style scoped>
.search {
  position: relative;
  display: flex;
  flex: 0 1 280px;
  align-items: center;
  min-width: 96px;
}
.lucide {
  position: absolute;
  left: var(--space-2);
}
.field {
  width: 100%;
  padding-left: 28px;
}
</style>
