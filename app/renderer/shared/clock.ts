import { shallowRef } from 'vue';

/** One slow clock for every "5 min ago" on the screen. */
export const now = shallowRef(Date.now());
setInterval(() => (now.value = Date.now()), 10_000);
