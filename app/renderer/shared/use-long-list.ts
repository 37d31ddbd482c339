import { useIntersectionObserver } from '@vueuse/core';
import { computed, type ComputedRef, shallowRef, useTemplateRef, watch } from 'vue';

const FIRST_ROWS = 50;

/**
 * The rows to draw of a list that may hold the whole fleet: the first few, and twice as many whenever the last comes
 * into view. They are the children of the element with this `ref`, and may be of any height.
 */
export function useLongList<Item>(ref: string, items: () => Item[]): ComputedRef<Item[]> {
  const list = useTemplateRef<HTMLElement>(ref);
  const count = shallowRef(FIRST_ROWS);
  const drawn = computed(() => items().slice(0, count.value));
  const last = shallowRef<HTMLElement | null>(null);
  watch(
    [drawn, list],
    () =>
      (last.value =
        items().length > count.value ? (list.value?.lastElementChild as HTMLElement | null) : null),
    { flush: 'post' },
  );
  useIntersectionObserver(last, (entries) => {
    if (entries.some(({ isIntersecting }) => isIntersecting)) count.value *= 2;
  });
  return drawn;
}
