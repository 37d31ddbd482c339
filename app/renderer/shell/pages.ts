import { LayoutList } from '@lucide/vue';
import { defineAsyncComponent } from 'vue';

/** The fleet-wide pages, in the rail's order. Each has its label under `pages`. */
export const PAGES = {
  fleet: { icon: LayoutList, component: defineAsyncComponent(() => import('../fleet/FleetPage.vue')) },
};

export const PAGE_NAMES = Object.keys(PAGES) as (keyof typeof PAGES)[];
