<script setup lang="ts">
import { KeyRound } from '@lucide/vue';
import { connection, reloadAll } from '../connection/engine.ts';
import { useFleet } from '../fleet/fleet-store.ts';
import { t } from '../locales/i18n.ts';
import EmptyState from '../shared/EmptyState.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import { useApp } from './app-store.ts';
import AppBanners from './AppBanners.vue';
import AppHeader from './AppHeader.vue';
import AppRail from './AppRail.vue';
import { DIALOGS } from './dialogs.ts';
import { PAGES } from './pages.ts';
import { useShortcuts } from './use-shortcuts.ts';

const app = useApp();
const fleet = useFleet();
useShortcuts();
</script>

<template>
  <div class="pane shell">
    <AppHeader />
    <AppBanners />
    <ErrorNotice :error="fleet.error" :lead="t('shell.loadFailed')" :retry="reloadAll" flush />
    <div class="split">
      <AppRail />
      <main class="split">
        <EmptyState
          v-if="connection === 'no-token'"
          :icon="KeyRound"
          :heading="t('shell.noToken')"
          :text="t('shell.noTokenHelp')"
        />
        <component :is="PAGES[app.page].component" v-else />
      </main>
    </div>
    <component :is="DIALOGS[app.dialog].component" v-if="app.dialog" @close="app.dialog = null" />
  </div>
</template>

<style scoped>
.shell {
  height: 100%;
  min-width: 860px;
}
main {
  background: var(--surface);
}
</style>
