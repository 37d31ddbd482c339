<script setup lang="ts">
defineProps<{ label: string }>();
</script>

<template>
  <label class="form-field"
    ><span>{{ label }}</span
    ><slot
  /></label>
</template>

<style scoped>
.form-field {
  display: grid;
  grid-template-columns: 150px 1fr;
  align-items: center;
  gap: var(--space-2);
}
span {
  font-weight: 500;
}
</style>
