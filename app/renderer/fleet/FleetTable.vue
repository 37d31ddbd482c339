<script setup lang="ts">
import { ArrowDown, ArrowUp } from '@lucide/vue';
import { useElementSize } from '@vueuse/core';
import { computed, useTemplateRef } from 'vue';
import { t } from '../locales/i18n.ts';
import { type Column, COLUMNS, columnsFor } from './columns.ts';
import { useFleet } from './fleet-store.ts';
import FleetRow from './FleetRow.vue';
import { useList } from './list-store.ts';
import { ROW_HEIGHT, useFleetRows } from './use-fleet-rows.ts';
import { useVitals } from './use-vitals.ts';

const fleet = useFleet();
const list = useList();
const scroller = useTemplateRef('scroller');
const { width } = useElementSize(scroller);
const narrow = computed(() => fleet.selected !== null);
const columns = computed(() => columnsFor(width.value));
const { rows, height, onKeydown } = useFleetRows(scroller);
useVitals(() => columns.value.includes('heap'));

function sortBy(column: Column): void {
  list.sorting = { column, descending: list.sorting.column === column && !list.sorting.descending };
}

function onClick(boardId: string, { ctrlKey, metaKey, shiftKey }: MouseEvent): void {
  if (ctrlKey || metaKey || shiftKey) list.toggle(boardId, shiftKey);
  else fleet.select(boardId);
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
    :aria-rowcount="list.shown.length + 1"
    :aria-activedescendant="fleet.selected ? `board-${fleet.selected.id}` : undefined"
    @keydown.self="onKeydown"
  >
    <div class="line head" role="row" aria-rowindex="1">
      <div
        v-for="column in columns"
        :key="column"
        class="row"
        role="columnheader"
        :aria-sort="
          list.sorting.column === column ? (list.sorting.descending ? 'descending' : 'ascending') : undefined
        "
      >
        <input
          v-if="column === 'name'"
          type="checkbox"
          :aria-label="t('fleet.tickAll')"
          :disabled="list.tickable.length === 0"
          :checked="list.chosen.length > 0 && list.chosen.length === list.tickable.length"
          :indeterminate="list.chosen.length > 0 && list.chosen.length < list.tickable.length"
          @change="list.toggleAll()"
        />
        <button class="row" @click="sortBy(column)">
          {{ t(`fleet.column.${column}`) }}
          <component
            :is="list.sorting.descending ? ArrowDown : ArrowUp"
            v-if="list.sorting.column === column"
          />
        </button>
      </div>
    </div>
    <div class="body" role="rowgroup" :style="{ height: `${height}px` }">
      <div
        v-for="{ board, index } in rows"
        :id="`board-${board.id}`"
        :key="board.id"
        class="line placed"
        :class="{ ticked: list.ticked.has(board.id) }"
        role="row"
        :aria-rowindex="index + 2"
        :aria-selected="board.id === fleet.selected?.id"
        :style="{ transform: `translateY(${index * ROW_HEIGHT}px)` }"
        @click="onClick(board.id, $event)"
      >
        <FleetRow :board :columns :narrow />
      </div>
    </div>
  </div>
</template>

<style scoped>
.table {
  --status-width: 164px;
  isolation: isolate;
}
.narrow {
  --status-width: 112px;
}
.line {
  display: grid;
  grid-template-columns: v-bind('columns.map((column) => COLUMNS[column].track).join(" ")');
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
  user-select: none;
}
.ticked,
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
