import { BookOpen, Bug, Layers, LayoutList, Rocket, ScrollText, Search } from '@lucide/vue';
import { lazy } from '../shared/lazy.ts';

/** The fleet-wide pages, in the rail's order. Each has its label under `pages`. */
export const PAGES = {
  fleet: { icon: LayoutList, component: lazy(() => import('../fleet/FleetPage.vue')) },
  alerts: {
    icon: lazy(() => import('../alerts/AlertsIcon.vue')),
    component: lazy(() => import('../alerts/AlertsPage.vue')),
  },
  crashes: { icon: Bug, component: lazy(() => import('../crashes/CrashesPage.vue')) },
  logs: { icon: ScrollText, component: lazy(() => import('../logs/LogsPage.vue')) },
  search: { icon: Search, component: lazy(() => import('../search/SearchPage.vue')) },
  profiles: { icon: Layers, component: lazy(() => import('../profiles/ProfilesPage.vue')) },
  skills: { icon: BookOpen, component: lazy(() => import('../skills/SkillsPage.vue')) },
  updates: { icon: Rocket, component: lazy(() => import('../rollouts/RolloutsPage.vue')) },
};

export const PAGE_NAMES = Object.keys(PAGES) as (keyof typeof PAGES)[];
