<script setup lang="ts">
import { computed } from 'vue';
import type { ShownBoard } from './board-state.ts';
import { describeProblem, statusView } from './status-view.ts';

const props = defineProps<{ board: ShownBoard }>();
const view = computed(() => statusView(props.board));
</script>

<template>
  <span class="row status" :title="describeProblem(board) ?? view.label">
    <component :is="view.icon" :class="[view.tone, { spin: view.busy }]" />
    <span class="clip figure" :class="{ muted: view.tone === 'muted' }">{{ view.label }}</span>
  </span>
</template>

<style scoped>
.status {
  gap: 6px;
}
.lucide {
  width: 14px;
  height: 14px;
}
</style>
