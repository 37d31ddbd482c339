import { useVirtualizer } from '@tanstack/vue-virtual';
import { computed, type ComputedRef, type Ref, watch } from 'vue';
import type { ShownBoard } from './board-state.ts';
import { useFleet } from './fleet-store.ts';
import { useList } from './list-store.ts';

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
export function useFleetRows(scroller: Readonly<Ref<HTMLElement | null>>): FleetRows {
  const fleet = useFleet();
  const list = useList();
  const count = computed(() => list.shown.length);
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
  const selectedIndex = (): number => list.shown.findIndex(({ id }) => id === fleet.selected?.id);

  watch(
    () => fleet.selected?.id,
    () => {
      if (selectedIndex() >= 0) virtualizer.value.scrollToIndex(selectedIndex());
    },
  );

  return {
    rows: computed(() =>
      virtualizer.value.getVirtualItems().flatMap(({ index }) => {
        const board = list.shown[index];
        return board ? [{ board, index }] : [];
      }),
    ),
    height: computed(() => count.value * ROW_HEIGHT),
    onKeydown(event) {
      const step = STEPS[event.key];
      if (step !== undefined) list.step(step);
      else if (event.key === ' ') list.toggle(fleet.selected?.id ?? '', event.shiftKey);
      else if (event.key === 'a' && (event.ctrlKey || event.metaKey)) list.toggleAll();
      else if (event.key !== 'Escape') return;
      else if (list.chosen.length > 0) list.ticked.clear();
      else fleet.select(null);
      event.preventDefault();
    },
  };
}
