<script setup lang="ts" generic="Choice">
defineProps<{
  choices: readonly Choice[];
  /** With a value that is none of them, none is pressed. */
  modelValue: unknown;
}>();
const emit = defineEmits<{ 'update:modelValue': [choice: Choice] }>();
</script>

<template>
  <div class="segments" role="group">
    <button
      v-for="choice in choices"
      :key="String(choice)"
      type="button"
      :aria-pressed="choice === modelValue"
      @click="emit('update:modelValue', choice)"
    >
      <slot :choice />
    </button>
  </div>
</template>
