<script setup lang="ts">
import { useVirtualizer } from '@tanstack/vue-virtual';
import { computed, onMounted, useTemplateRef, watch } from 'vue';
import type { LogEntry } from '../../api/telemetry-records.ts';
import { t } from '../locales/i18n.ts';
import { createSeating } from './seating.ts';

const LINE_HEIGHT = 20;

const props = defineProps<{ entries: LogEntry[]; focusId?: number }>();
/** Scrolling up stops following the newest line, and scrolling to the end resumes it. */
const following = defineModel<boolean>('following', { required: true });

const heights = new WeakMap<Element, number>();
/** Heights come from the resize observer alone, as reading one would force a layout for each new line. */
function observedHeight(element: Element, entry: ResizeObserverEntry | undefined): number {
  if (entry?.borderBoxSize[0]) heights.set(element, entry.borderBoxSize[0].blockSize);
  return heights.get(element) ?? LINE_HEIGHT;
}

const scroller = useTemplateRef('scroller');
const virtualizer = useVirtualizer(
  computed(() => {
    const { entries } = props;
    return {
      count: entries.length,
      getScrollElement: () => scroller.value,
      getItemKey: (index: number) => entries[index]?.id ?? index,
      estimateSize: () => LINE_HEIGHT,
      measureElement: observedHeight,
      overscan: 6,
      paddingStart: 4,
      paddingEnd: 4,
      anchorTo: 'end' as const,
    };
  }),
);
const seat = createSeating();
const rows = computed(() => {
  const inView = virtualizer.value.getVirtualItems().flatMap(({ index, start }) => {
    const entry = props.entries[index];
    return entry ? [{ entry, index, start }] : [];
  });
  const seats = seat(inView.map(({ entry }) => entry.id));
  return inView.map((row) => ({ ...row, key: seats.get(row.entry.id) }));
});
const height = computed(() => virtualizer.value.getTotalSize());

// The virtualizer would keep the height of every line that was ever in view.
watch(
  () => props.entries[0]?.id ?? 0,
  (firstId) => {
    const sizes = virtualizer.value.itemSizeCache;
    for (const id of sizes.keys()) if (Number(id) < firstId) sizes.delete(id);
  },
  { flush: 'post' },
);

watch(
  [following, height, scroller, () => props.entries],
  () => {
    if (following.value) scroller.value?.scrollTo({ top: scroller.value.scrollHeight });
  },
  { flush: 'post' },
);

onMounted(() => {
  const index = props.entries.findIndex(({ id }) => id === props.focusId);
  if (index >= 0) virtualizer.value.scrollToIndex(index, { align: 'center' });
});

let lastTop = 0;
function onScroll(): void {
  if (!scroller.value) return;
  const { scrollTop, scrollHeight, clientHeight } = scroller.value;
  if (props.focusId !== undefined) return;
  if (scrollHeight - scrollTop - clientHeight < LINE_HEIGHT / 2) following.value = true;
  else if (scrollTop < lastTop) following.value = false;
  lastTop = scrollTop;
}
</script>

<template>
  <div
    ref="scroller"
    class="scroll"
    role="log"
    aria-live="off"
    tabindex="0"
    :aria-label="t('board.tab.logs')"
    @scroll="onScroll"
  >
    <div :style="{ height: `${height}px` }">
      <div
        v-for="{ entry, index, start, key } in rows"
        :key
        :ref="(element) => virtualizer.measureElement(element as Element | null)"
        class="placed"
        :data-index="index"
        :style="{ transform: `translateY(${start}px)` }"
      >
        <slot :entry />
      </div>
    </div>
  </div>
</template>
