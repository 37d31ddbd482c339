<script setup lang="ts">
import { computed } from 'vue';
import { useFleet } from '../fleet/fleet-store.ts';
import { t } from '../locales/i18n.ts';

const props = defineProps<{ except?: string }>();
const chosen = defineModel<string[]>({ required: true });
const fleet = useFleet();

const boards = computed(() =>
  fleet.boards
    .filter(({ id, adopted }) => adopted && id !== props.except)
    .toSorted((a, b) => a.name.localeCompare(b.name)),
);
const tags = computed(() => [...new Set(boards.value.flatMap((board) => board.tags))].toSorted());
function choose(tag?: string): void {
  chosen.value = boards.value.filter((board) => !tag || board.tags.includes(tag)).map(({ id }) => id);
}
</script>

<template>
  <p v-if="boards.length === 0" class="muted">{{ t('plan.noOthers') }}</p>
  <template v-else>
    <div class="row groups">
      <button type="button" class="button compact" @click="choose()">{{ t('plan.all') }}</button>
      <button type="button" class="button compact" @click="chosen = []">{{ t('plan.none') }}</button>
      <button v-for="tag in tags" :key="tag" type="button" class="button compact" @click="choose(tag)">
        {{ tag }}
      </button>
    </div>
    <div class="card boards" role="group" :aria-label="t('plan.boards')">
      <label v-for="board in boards" :key="board.id" class="row">
        <input v-model="chosen" type="checkbox" :value="board.id" />
        <span class="clip grow">{{ board.name }}</span>
        <slot :board-id="board.id" />
      </label>
    </div>
  </template>
</template>

<style scoped>
.groups {
  flex-wrap: wrap;
}
.boards {
  max-height: 180px;
  padding: var(--space-1) var(--space-3);
  overflow-y: auto;
}
label {
  min-height: var(--control-height);
}
</style>
