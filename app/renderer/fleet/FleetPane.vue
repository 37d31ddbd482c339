<script setup lang="ts">
import { SearchX } from '@lucide/vue';
import { onKeyStroke, useLocalStorage, whenever } from '@vueuse/core';
import { computed, defineAsyncComponent, ref, useTemplateRef } from 'vue';
import { t } from '../locales/i18n.ts';
import EmptyState from '../shared/EmptyState.vue';
import SearchField from '../shared/SearchField.vue';
import { useApp } from '../shell/app-store.ts';
import { filterBoards, sortBoards, type Sorting } from './arrange.ts';
import type { ShownBoard } from './board-state.ts';
import { useFleet } from './fleet-store.ts';
import FleetTable from './FleetTable.vue';
import NewBoardsStrip from './NewBoardsStrip.vue';
import { usePairing } from './pairing-store.ts';
import { statusView } from './status-view.ts';

const CertificateDialog = defineAsyncComponent(() => import('./CertificateDialog.vue'));

const fleet = useFleet();
const pairing = usePairing();
const filter = ref('');
const sorting = useLocalStorage<Sorting>('fleetSorting', { column: 'name', descending: false });

function labelsOf(board: ShownBoard): string {
  return [statusView(board).label, board.virtual ? t('fleet.virtual') : ''].join(' ');
}
const shown = computed(() => sortBoards(filterBoards(fleet.boards, filter.value, labelsOf), sorting.value));

// The demo starts in a chat, which suggests what to try.
const app = useApp();
whenever(
  () => app.isDemo,
  () => fleet.select(shown.value[0]?.id ?? null),
  { immediate: true },
);

const toolbar = useTemplateRef('toolbar');
onKeyStroke('/', (event) => {
  if (event.target instanceof Element && event.target.closest('input, textarea, select, [role=dialog]'))
    return;
  event.preventDefault();
  toolbar.value?.querySelector('input')?.focus();
});
</script>

<template>
  <section class="pane" :class="{ beside: fleet.selected }" :aria-label="t('fleet.fleet')">
    <div ref="toolbar" class="toolbar">
      <SearchField v-model="filter" :label="t('fleet.filter')" class="filter" />
      <span v-if="filter" class="small muted figure">
        {{ t('fleet.matching', { shown: shown.length, count: fleet.boards.length }) }}
      </span>
    </div>
    <NewBoardsStrip />
    <FleetTable v-if="shown.length > 0" v-model:sorting="sorting" :boards="shown" />
    <EmptyState v-else :icon="SearchX" :heading="t('fleet.noMatch')" :text="t('fleet.noMatchHelp')">
      <button class="button" @click="filter = ''">{{ t('fleet.clearFilter') }}</button>
    </EmptyState>
    <CertificateDialog v-if="pairing.doubted" :board="pairing.doubted" />
  </section>
</template>

<style scoped>
.beside {
  flex: none;
  width: clamp(330px, 27%, 400px);
  border-right: var(--border);
}
.beside .filter {
  flex: 1;
}
</style>
