import { clamp, useLocalStorage } from '@vueuse/core';
import { defineStore } from 'pinia';
import { computed, shallowReactive, shallowRef } from 'vue';
import type { Results } from '../../api/methods.ts';
import { useAlerts } from '../alerts/alerts-store.ts';
import { t } from '../locales/i18n.ts';
import { filterBoards, sortBoards, type Sorting } from './arrange.ts';
import type { ShownBoard } from './board-state.ts';
import { useFleet } from './fleet-store.ts';
import { statusView } from './status-view.ts';

const labelsOf = (board: ShownBoard): string =>
  [statusView(board).label, board.virtual ? t('fleet.virtual') : ''].join(' ');

/** The fleet as the list shows it: filtered, sorted and ticked. */
export const useList = defineStore('list', () => {
  const fleet = useFleet();
  const alerts = useAlerts();
  const filter = shallowRef('');
  const wantsFilter = shallowRef(false);
  const sorting = useLocalStorage<Sorting>('fleetSorting', { column: 'status', descending: false });
  const vitals = shallowRef<Results['fleet.vitals']>({});
  const sorted = computed(() =>
    sortBoards(
      fleet.boards,
      sorting.value,
      (id) => vitals.value[id],
      (id) => alerts.byBoard.has(id),
    ),
  );
  const shown = computed(() => filterBoards(sorted.value, filter.value, labelsOf));

  const ticked = shallowReactive(new Set<string>());
  const tickable = computed(() => shown.value.filter(({ adopted }) => adopted));
  /** Nothing is done to a board that the filter hides. */
  const chosen = computed(() => (ticked.size === 0 ? [] : tickable.value.filter(({ id }) => ticked.has(id))));
  let lastTicked = '';

  /** With `isRange`, the boards between this one and the last that was ticked follow it. */
  function toggle(boardId: string, isRange = false): void {
    const ids = tickable.value.map(({ id }) => id);
    const [to, last] = [ids.indexOf(boardId), ids.indexOf(lastTicked)];
    if (to < 0) return;
    const from = isRange && last >= 0 ? last : to;
    const change = ticked.has(boardId) ? 'delete' : 'add';
    for (const id of ids.slice(Math.min(from, to), Math.max(from, to) + 1)) ticked[change](id);
    lastTicked = boardId;
  }

  function toggleAll(): void {
    if (chosen.value.length === tickable.value.length) ticked.clear();
    else for (const { id } of tickable.value) ticked.add(id);
  }

  /** Opens the board that is so many rows from the open one. */
  function step(rows: number): void {
    const index = shown.value.findIndex(({ id }) => id === fleet.selected?.id);
    const board = shown.value[clamp(index + rows, 0, shown.value.length - 1)];
    if (board) fleet.select(board.id);
  }

  return { filter, wantsFilter, sorting, vitals, shown, ticked, tickable, chosen, toggle, toggleAll, step };
});
