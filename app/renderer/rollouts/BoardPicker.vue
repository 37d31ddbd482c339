<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import type { FirmwareImage } from '../../api/records.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { useFleet } from '../fleet/fleet-store.ts';
import { t } from '../locales/i18n.ts';

const props = defineProps<{ image: FirmwareImage; among?: ShownBoard[] }>();
const chosen = defineModel<string[]>({ required: true });

const fleet = useFleet();
const eligible = computed(() =>
  (props.among ?? fleet.boards)
    .filter(
      (board) => board.adopted && board.kind === 'managed' && (board.virtual || !props.image.virtualOnly),
    )
    .sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true })),
);
const tags = computed(() => [...new Set(eligible.value.flatMap((board) => board.tags))].sort());
const tag = ref('');
const shown = computed(() =>
  eligible.value.filter((board) => tag.value === '' || board.tags.includes(tag.value)),
);

function chooseShown(): void {
  chosen.value = shown.value.map(({ id }) => id);
}
watch(tag, chooseShown, { immediate: true });
</script>

<template>
  <div class="stack">
    <div class="row">
      <select v-model="tag" class="field grow" :aria-label="t('fleet.boards')">
        <option value="">{{ t(among ? 'rollouts.start.selection' : 'rollouts.start.allBoards') }}</option>
        <option v-for="name in tags" :key="name" :value="name">
          {{ t('rollouts.start.tagged', { tag: name }) }}
        </option>
      </select>
      <button v-if="chosen.length > 0" type="button" class="button" @click="chosen = []">
        {{ t('rollouts.start.chooseNone') }}
      </button>
      <button v-else type="button" class="button" @click="chooseShown">
        {{ t('rollouts.start.chooseAll') }}
      </button>
    </div>
    <div class="card boards">
      <label v-for="board in shown" :key="board.id" class="row">
        <input v-model="chosen" type="checkbox" :value="board.id" />
        <span class="clip grow">{{ board.name }}</span>
        <span v-if="board.status !== 'online'" class="small muted">{{
          t(`fleet.status.${board.status}`)
        }}</span>
        <span class="mono muted">{{ board.version }}</span>
      </label>
      <p v-if="shown.length === 0" class="muted">{{ t('rollouts.start.noBoards') }}</p>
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
