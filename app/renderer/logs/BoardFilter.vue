<script setup lang="ts">
import { computed, shallowRef, useId } from 'vue';
import { useFleet } from '../fleet/fleet-store.ts';
import { t } from '../locales/i18n.ts';

/** Suggestions beyond this are not read; typing narrows them. */
const MAX_SUGGESTIONS = 50;

const boardId = defineModel<string | null>({ required: true });
const typed = shallowRef('');
const fleet = useFleet();
const listId = useId();

const text = computed({
  get: () => fleet.byId.get(boardId.value ?? '')?.name ?? typed.value,
  set(value) {
    const wanted = value.trim().toLowerCase();
    const board = fleet.boards.find(({ id, name }) => wanted === id || wanted === name.toLowerCase());
    typed.value = board ? '' : value;
    boardId.value = board?.id ?? null;
  },
});
const suggestions = computed(() =>
  fleet.adopted
    .filter(({ name }) => name.toLowerCase().includes(text.value.toLowerCase()))
    .slice(0, MAX_SUGGESTIONS),
);
</script>

<template>
  <input
    v-model="text"
    class="field picker"
    type="search"
    spellcheck="false"
    :list="listId"
    :aria-label="t('logs.board')"
    :aria-invalid="suggestions.length === 0 && text !== ''"
    :placeholder="t('logs.allBoards')"
  />
  <datalist :id="listId"><option v-for="{ id, name } in suggestions" :key="id" :value="name" /></datalist>
</template>

<style scoped>
.picker {
  width: 150px;
}
</style>
