import { BookOpen, Bug, Layers, LayoutList, Rocket, ScrollText, Search } from '@lucide/vue';
import { defineAsyncComponent } from 'vue';
import AlertsIcon from '../alerts/AlertsIcon.vue';

/** The fleet-wide pages, in the rail's order. Each has its label under `pages`. */
export const PAGES = {
  fleet: { icon: LayoutList, component: defineAsyncComponent(() => import('../fleet/FleetPage.vue')) },
  alerts: { icon: AlertsIcon, component: defineAsyncComponent(() => import('../alerts/AlertsPage.vue')) },
  crashes: { icon: Bug, component: defineAsyncComponent(() => import('../crashes/CrashesPage.vue')) },
  logs: { icon: ScrollText, component: defineAsyncComponent(() => import('../logs/LogsPage.vue')) },
  search: { icon: Search, component: defineAsyncComponent(() => import('../search/SearchPage.vue')) },
  profiles: { icon: Layers, component: defineAsyncComponent(() => import('../profiles/ProfilesPage.vue')) },
  skills: { icon: BookOpen, component: defineAsyncComponent(() => import('../skills/SkillsPage.vue')) },
  updates: { icon: Rocket, component: defineAsyncComponent(() => import('../rollouts/RolloutsPane.vue')) },
};

export const PAGE_NAMES = Object.keys(PAGES) as (keyof typeof PAGES)[];
