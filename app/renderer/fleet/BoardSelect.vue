<script setup lang="ts">
import { computed } from 'vue';
import { useFleet } from './fleet-store.ts';
import { t } from '../locales/i18n.ts';

const props = defineProps<{ label: string; except?: string }>();
const chosen = defineModel<string>({ required: true });
const fleet = useFleet();
const boards = computed(() => fleet.besides(props.except));
</script>

<template>
  <p v-if="except && boards.length === 0" class="muted">{{ t('plan.noOthers') }}</p>
  <select v-else v-model="chosen" class="field" :aria-label="label">
    <option value="" disabled>{{ label }}</option>
    <option v-for="{ id, name } in boards" :key="id" :value="id">{{ name }}</option>
  </select>
</template>
