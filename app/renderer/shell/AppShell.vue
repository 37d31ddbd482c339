<script setup lang="ts">
import { KeyRound } from '@lucide/vue';
import { defineAsyncComponent } from 'vue';
import { connection, reloadAll } from '../connection/engine.ts';
import FirstRun from '../discovery/FirstRun.vue';
import { useFleet } from '../fleet/fleet-store.ts';
import FleetPane from '../fleet/FleetPane.vue';
import { t } from '../locales/i18n.ts';
import EmptyState from '../shared/EmptyState.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import LoadingState from '../shared/LoadingState.vue';
import { useApp } from './app-store.ts';
import AppBanners from './AppBanners.vue';
import AppHeader from './AppHeader.vue';

const BoardPane = defineAsyncComponent(() => import('../board/BoardPane.vue'));
const DIALOGS = {
  address: defineAsyncComponent(() => import('../discovery/AddressDialog.vue')),
  discovery: defineAsyncComponent(() => import('../discovery/DiscoveryDialog.vue')),
  usb: defineAsyncComponent(() => import('../usb/UsbDialog.vue')),
  import: defineAsyncComponent(() => import('../fleet/ImportDialog.vue')),
};

const app = useApp();
const fleet = useFleet();
</script>

<template>
  <div class="pane shell">
    <AppHeader />
    <AppBanners />
    <ErrorNotice :error="fleet.error" :lead="t('shell.loadFailed')" :retry="reloadAll" flush />
    <main class="split">
      <EmptyState
        v-if="connection === 'no-token'"
        :icon="KeyRound"
        :heading="t('shell.noToken')"
        :text="t('shell.noTokenHelp')"
      />
      <template v-else-if="fleet.boards.length > 0">
        <FleetPane />
        <BoardPane v-if="fleet.selected" :key="fleet.selected.id" :board="fleet.selected" />
      </template>
      <FirstRun v-else-if="fleet.isLoaded" />
      <LoadingState v-else-if="!fleet.error" />
    </main>
    <component :is="DIALOGS[app.dialog]" v-if="app.dialog" @close="app.dialog = null" />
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
