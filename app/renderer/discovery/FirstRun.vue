<script setup lang="ts">
import { DatabaseBackup, FlaskConical, Plus, Radar, Sheet, Usb, WandSparkles } from '@lucide/vue';
import { t } from '../locales/i18n.ts';
import BusyButton from '../shared/BusyButton.vue';
import LoadingState from '../shared/LoadingState.vue';
import { useApp } from '../shell/app-store.ts';
import InterfaceList from './InterfaceList.vue';

const app = useApp();
</script>

<template>
  <LoadingState v-if="app.isDemo" />
  <div v-else class="pane scroll">
    <section class="first-run">
      <header class="stack">
        <span class="emblem"><Radar /></span>
        <h2>{{ t('firstRun.heading') }}</h2>
        <p class="muted">{{ t('firstRun.lookingFor') }}</p>
      </header>
      <InterfaceList />
      <div class="card">
        <div class="card-row">
          <div class="grow">
            <h3>{{ t('wizard.firstRun') }}</h3>
            <p class="muted">{{ t('wizard.firstRunHelp') }}</p>
          </div>
          <div class="stack">
            <button class="button" @click="app.dialog = 'setup'">
              <WandSparkles />{{ t('wizard.heading') }}
            </button>
            <button class="button" @click="app.dialog = 'roster'">
              <Sheet />{{ t('wizard.fromRoster') }}
            </button>
          </div>
        </div>
        <div class="card-row">
          <div class="grow">
            <h3>{{ t('usb.firstRun') }}</h3>
            <p class="muted">{{ t('usb.firstRunHelp') }}</p>
          </div>
          <button class="button" @click="app.dialog = 'usb'"><Usb />{{ t('usb.ports') }}</button>
        </div>
        <div class="card-row">
          <div class="grow">
            <h3>{{ t('firstRun.notListed') }}</h3>
            <p class="muted">{{ t('firstRun.notListedHelp') }}</p>
          </div>
          <button class="button" @click="app.dialog = 'address'">
            <Plus />{{ t('firstRun.addAddress') }}
          </button>
        </div>
        <div class="card-row">
          <div class="grow">
            <h3>{{ t('appData.firstRun') }}</h3>
            <p class="muted">{{ t('appData.firstRunHelp') }}</p>
          </div>
          <button class="button" @click="app.dialog = 'restoreData'">
            <DatabaseBackup />{{ t('appData.firstRunButton') }}
          </button>
        </div>
        <div class="card-row">
          <div class="grow">
            <h3>{{ t('firstRun.noBoard') }}</h3>
            <p class="muted">{{ t('firstRun.noBoardHelp') }}</p>
          </div>
          <BusyButton
            class="primary"
            :busy="app.switchDemo.busy"
            :icon="FlaskConical"
            @click="app.switchDemo.run('demo.enter')"
          >
            {{ t('demo.enter') }}
          </BusyButton>
        </div>
      </div>
    </section>
  </div>
</template>

<style scoped>
.first-run {
  display: grid;
  gap: var(--space-4);
  width: 580px;
  margin: auto;
  padding: var(--space-6) var(--space-6) 8vh;
}
h2 {
  font-size: var(--text-display);
  letter-spacing: -0.01em;
}
.emblem {
  display: flex;
  align-self: start;
  margin-bottom: var(--space-1);
  padding: 10px;
  border-radius: var(--radius-large);
  background: var(--accent-soft);
  color: var(--accent);
}
.emblem .lucide {
  width: 24px;
  height: 24px;
}
.card-row {
  gap: var(--space-6);
  padding: var(--space-3);
}
.button {
  width: 156px;
}
/* The demo, which comes last, is in sight also in the smallest window. */
@media (height < 800px) {
  .first-run {
    gap: var(--space-2);
    width: 760px;
    padding-block: var(--space-3);
  }
  .emblem {
    display: none;
  }
  .card-row {
    padding-block: var(--space-2);
  }
}
</style>
