import { defineStore } from 'pinia';
import { shallowRef } from 'vue';

/** The search stays while the user looks at a result. */
export const useSearch = defineStore('search', () => ({ text: shallowRef(''), boardId: shallowRef('') }));
