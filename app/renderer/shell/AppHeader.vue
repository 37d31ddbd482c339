<script setup lang="ts">
import { FileUp, Plus, Radar, Search, Usb } from '@lucide/vue';
import { computed } from 'vue';
import { connection } from '../connection/engine.ts';
import { useFleet } from '../fleet/fleet-store.ts';
import { t } from '../locales/i18n.ts';
import { useApp } from './app-store.ts';
import { DIALOGS } from './dialogs.ts';
import KeyHint from './KeyHint.vue';

const app = useApp();
const fleet = useFleet();

const online = computed(() => fleet.adopted.filter((board) => board.status === 'online').length);
</script>

<template>
  <header class="toolbar">
    <span class="logo" />
    <h1>{{ t('shell.product') }}</h1>
    <template v-if="connection === 'open'">
      <p v-if="fleet.adopted.length > 0" class="muted figure summary">
        {{ t('shell.summary', { online: online.toLocaleString(), count: fleet.adopted.length }) }}
      </p>
      <button class="button quiet push" @click="app.dialog = 'palette'">
        <Search />{{ t('palette.open') }}<KeyHint :keys="DIALOGS.palette.keys" aria-hidden="true" />
      </button>
      <!-- Nothing real is added to the demo, whose data is thrown away. -->
      <div v-if="!app.isDemo && !fleet.error" class="row">
        <button class="button quiet" @click="app.dialog = 'discovery'">
          <Radar />{{ t('discovery.open') }}
        </button>
        <button class="button quiet" @click="app.dialog = 'usb'"><Usb />{{ t('usb.open') }}</button>
        <button class="button quiet" @click="app.dialog = 'import'"><FileUp />{{ t('import.open') }}</button>
        <button class="button" @click="app.dialog = 'address'"><Plus />{{ t('address.open') }}</button>
      </div>
    </template>
  </header>
</template>

<style scoped>
.logo {
  width: 20px;
  height: 20px;
  background: url('./logo.svg?no-inline');
}
h1 {
  font-size: 14px;
  letter-spacing: -0.01em;
}
.summary {
  margin-left: var(--space-2);
}
</style>
