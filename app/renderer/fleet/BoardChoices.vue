<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import { t } from '../locales/i18n.ts';
import { useLongList } from '../shared/use-long-list.ts';
import { byName, countTags } from './arrange.ts';
import type { ShownBoard } from './board-state.ts';

const props = defineProps<{
  boards: ShownBoard[];
  /** What they are called together, if they are not the whole fleet. */
  whole?: string;
  whenNone: string;
}>();
const chosen = defineModel<string[]>({ required: true });

const tag = ref('');
const shown = computed(() =>
  props.boards.filter(({ tags }) => tag.value === '' || tags.includes(tag.value)).sort(byName),
);

function chooseShown(): void {
  chosen.value = shown.value.map(({ id }) => id);
}
// A board that the tag hides must not stay ticked.
watch(tag, chooseShown);

const drawn = useLongList('list', () => shown.value);
</script>

<template>
  <p v-if="boards.length === 0" class="muted">{{ whenNone }}</p>
  <div v-else class="stack">
    <div class="row">
      <select v-model="tag" class="field grow" :aria-label="t('fleet.boards')">
        <option value="">{{ whole ?? t('choices.allBoards') }}</option>
        <option v-for="[name] in countTags(boards)" :key="name" :value="name">
          {{ t('choices.tagged', { tag: name }) }}
        </option>
      </select>
      <button v-if="chosen.length > 0" type="button" class="button" @click="chosen = []">
        {{ t('choices.none') }}
      </button>
      <button v-else type="button" class="button" @click="chooseShown">{{ t('choices.all') }}</button>
    </div>
    <div ref="list" class="card boards" role="group" :aria-label="t('plan.boards')">
      <label v-for="board in drawn" :key="board.id" class="row">
        <input v-model="chosen" type="checkbox" :value="board.id" />
        <span class="clip grow">{{ board.name }}</span>
        <slot :board />
      </label>
    </div>
  </div>
</template>

<style scoped>
.boards {
  max-height: 160px;
  padding: var(--space-2) var(--space-3);
  overflow-y: auto;
}
label {
  height: 26px;
}
</style>
