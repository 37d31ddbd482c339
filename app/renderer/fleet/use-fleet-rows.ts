import { useVirtualizer } from '@tanstack/vue-virtual';
import { computed, type ComputedRef, type Ref, watch } from 'vue';
import type { ShownBoard } from './board-state.ts';
import { useFleet } from './fleet-store.ts';

export const ROW_HEIGHT = 30;
const PAGE_ROWS = 15;

const STEPS: Partial<Record<string, number>> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: PAGE_ROWS,
  PageUp: -PAGE_ROWS,
  End: Infinity,
  Home: -Infinity,
  Enter: 0,
};

interface FleetRows {
  rows: ComputedRef<{ board: ShownBoard; index: number }[]>;
  height: ComputedRef<number>;
  onKeydown: (event: KeyboardEvent) => void;
}

/** The rows in view, and the keys that move the selection through all of them. */
export function useFleetRows(
  boards: () => ShownBoard[],
  scroller: Readonly<Ref<HTMLElement | null>>,
): FleetRows {
  const fleet = useFleet();
  const count = computed(() => boards().length);
  const virtualizer = useVirtualizer(
    computed(() => ({
      count: count.value,
      getScrollElement: () => scroller.value,
      estimateSize: () => ROW_HEIGHT,
      overscan: 8,
      // The heading is one row high, and stays above the rows.
      scrollMargin: ROW_HEIGHT,
      scrollPaddingStart: ROW_HEIGHT,
    })),
  );
  const selectedIndex = (): number => boards().findIndex(({ id }) => id === fleet.selected?.id);

  watch(
    () => fleet.selected?.id,
    () => {
      if (selectedIndex() >= 0) virtualizer.value.scrollToIndex(selectedIndex());
    },
  );

  return {
    rows: computed(() =>
      virtualizer.value.getVirtualItems().flatMap(({ index }) => {
        const board = boards()[index];
        return board ? [{ board, index }] : [];
      }),
    ),
    height: computed(() => count.value * ROW_HEIGHT),
    onKeydown(event) {
      if (event.key === 'Escape') return fleet.select(null);
      const step = STEPS[event.key];
      if (step === undefined) return;
      event.preventDefault();
      const board = boards()[Math.max(0, Math.min(count.value - 1, selectedIndex() + step))];
      if (board) fleet.select(board.id);
    },
  };
}
