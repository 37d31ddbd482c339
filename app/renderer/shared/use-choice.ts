import { useLocalStorage } from '@vueuse/core';
import { computed, type WritableComputedRef } from 'vue';

/** A choice that is remembered. One that another version stored, and this one lacks, gives the default. */
export function useChoice<Choice extends string>(
  key: string,
  choices: readonly Choice[],
  initial: NoInfer<Choice>,
): WritableComputedRef<Choice> {
  // Two browser tabs each keep their own place.
  const stored = useLocalStorage<string>(key, initial, { listenToStorageChanges: false });
  return computed({
    get: () => choices.find((choice) => choice === stored.value) ?? initial,
    set: (choice) => (stored.value = choice),
  });
}
