<script setup lang="ts">
import { KeyRound } from '@lucide/vue';
import { computed } from 'vue';
import { STORAGE_ERRORS } from '../../api/errors.ts';
import { connection, reloadAll } from '../connection/engine.ts';
import { useFleet } from '../fleet/fleet-store.ts';
import { t } from '../locales/i18n.ts';
import EmptyState from '../shared/EmptyState.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import StorageTrouble from '../storage/StorageTrouble.vue';
import { useApp } from './app-store.ts';
import AppBanners from './AppBanners.vue';
import AppHeader from './AppHeader.vue';
import AppRail from './AppRail.vue';
import { DIALOGS } from './dialogs.ts';
import { PAGES } from './pages.ts';
import { useShortcuts } from './use-shortcuts.ts';

const app = useApp();
const fleet = useFleet();
const storageFault = computed(() =>
  fleet.error && STORAGE_ERRORS.includes(fleet.error.code) ? fleet.error : null,
);
useShortcuts();
</script>

<template>
  <div class="pane shell">
    <AppHeader />
    <AppBanners />
    <ErrorNotice
      v-if="!storageFault"
      :error="fleet.error"
      :lead="t('shell.loadFailed')"
      :retry="reloadAll"
      flush
    />
    <div class="split">
      <AppRail />
      <main class="split">
        <EmptyState
          v-if="connection === 'no-token'"
          :icon="KeyRound"
          :heading="t('shell.noToken')"
          :text="t('shell.noTokenHelp')"
        />
        <StorageTrouble v-else-if="storageFault" :fault="storageFault" />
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
