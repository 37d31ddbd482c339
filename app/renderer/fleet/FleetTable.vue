<script setup lang="ts">
import { ArrowDown, ArrowUp } from '@lucide/vue';
import { computed, useTemplateRef } from 'vue';
import { t } from '../locales/i18n.ts';
import { type Column, COLUMNS, type Sorting } from './arrange.ts';
import type { ShownBoard } from './board-state.ts';
import { useFleet } from './fleet-store.ts';
import FleetRow from './FleetRow.vue';
import { ROW_HEIGHT, useFleetRows } from './use-fleet-rows.ts';

const props = defineProps<{ boards: ShownBoard[] }>();
const sorting = defineModel<Sorting>('sorting', { required: true });

const fleet = useFleet();
const narrow = computed(() => fleet.selected !== null);
const columns = computed(() => (narrow.value ? COLUMNS.slice(0, 2) : COLUMNS));
const { rows, height, onKeydown } = useFleetRows(() => props.boards, useTemplateRef('scroller'));

function sortBy(column: Column): void {
  sorting.value = { column, descending: sorting.value.column === column && !sorting.value.descending };
}
</script>

<template>
  <div
    ref="scroller"
    class="scroll table"
    :class="{ narrow }"
    role="grid"
    tabindex="0"
    :aria-label="t('fleet.boards')"
    :aria-rowcount="boards.length + 1"
    :aria-activedescendant="fleet.selected ? `board-${fleet.selected.id}` : undefined"
    @keydown.self="onKeydown"
  >
    <div class="line head" role="row" aria-rowindex="1">
      <div
        v-for="column in columns"
        :key="column"
        role="columnheader"
        :aria-sort="sorting.column === column ? (sorting.descending ? 'descending' : 'ascending') : undefined"
      >
        <button class="row" @click="sortBy(column)">
          {{ t(`fleet.column.${column}`) }}
          <component :is="sorting.descending ? ArrowDown : ArrowUp" v-if="sorting.column === column" />
        </button>
      </div>
    </div>
    <div class="body" role="rowgroup" :style="{ height: `${height}px` }">
      <div
        v-for="{ board, index } in rows"
        :id="`board-${board.id}`"
        :key="board.id"
        class="line placed"
        role="row"
        :aria-rowindex="index + 2"
        :aria-selected="board.id === fleet.selected?.id"
        :style="{ transform: `translateY(${index * ROW_HEIGHT}px)` }"
        @click="fleet.select(board.id)"
      >
        <FleetRow :board :narrow />
      </div>
    </div>
  </div>
</template>

<style scoped>
.table {
  --columns: minmax(180px, 1.2fr) 200px minmax(64px, 0.5fr) 156px 96px minmax(100px, 1.2fr);
  isolation: isolate;
}
.narrow {
  --columns: minmax(0, 1fr) 118px;
}
.line {
  display: grid;
  grid-template-columns: var(--columns);
  align-items: center;
  gap: var(--space-4);
  height: v-bind('`${ROW_HEIGHT}px`');
  padding: 0 var(--space-4);
  border-bottom: var(--border);
}
.narrow .line {
  gap: var(--space-2);
  padding-right: var(--space-1);
}
.head {
  position: sticky;
  top: 0;
  z-index: 1;
  background: var(--surface);
  color: var(--muted);
  font-size: var(--text-small);
  font-weight: 500;

  button {
    gap: var(--space-1);
    width: 100%;
  }
  button:hover,
  [aria-sort] {
    color: var(--text);
  }
  .lucide {
    width: 12px;
    height: 12px;
  }
}
.body {
  position: relative;
}
.placed {
  cursor: pointer;
}
.placed:hover {
  background: var(--hover);
}
.placed[aria-selected='true'] {
  background: var(--accent-soft);
  box-shadow: inset 2px 0 var(--accent);
}
.table:focus-visible {
  outline-offset: -2px;
}
</style>
