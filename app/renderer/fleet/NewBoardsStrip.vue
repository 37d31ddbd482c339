<script setup lang="ts">
import { Radar, X } from '@lucide/vue';
import { computed } from 'vue';
import { describeError, t } from '../locales/i18n.ts';
import NoticeBar from '../shared/NoticeBar.vue';
import { useApp } from '../shell/app-store.ts';
import { canPair, isNew } from './board-state.ts';
import { useFleet } from './fleet-store.ts';
import { usePairing } from './pairing-store.ts';

const app = useApp();
const fleet = useFleet();
const pairing = usePairing();

const found = computed(() => fleet.boards.filter(isNew));
const failures = computed(() =>
  fleet.boards.filter(canPair).flatMap(({ id }) => pairing.failures.get(id) ?? []),
);
const closed = computed(() => failures.value.filter(({ code }) => code === 'pairing-closed').length);
const others = computed(() => failures.value.filter(({ code }) => code !== 'pairing-closed'));
</script>

<template>
  <NoticeBar v-if="found.length > 0" tone="good" :icon="Radar" flush>
    <strong>{{ t('pairing.found', { count: found.length }) }}</strong>
    <template #actions>
      <!-- On a new computer, the boards that are found soon take the place of the first screen. -->
      <button
        v-if="found.length === fleet.boards.length && !app.isDemo"
        class="button compact"
        @click="app.dialog = 'restoreData'"
      >
        {{ t('appData.firstRunButton') }}
      </button>
      <button
        class="button primary compact"
        :aria-disabled="found.every(({ id }) => pairing.running.has(id))"
        @click="found.forEach(pairing.pair)"
      >
        {{ t('pairing.pairAll') }}
      </button>
    </template>
  </NoticeBar>
  <NoticeBar v-if="failures.length > 0" :tone="others.length > 0 ? 'danger' : 'warning'" flush>
    <p v-if="closed > 0">
      <strong>{{ t('pairing.closed', { count: closed }) }}</strong> {{ t('pairing.closedHelp') }}
    </p>
    <p v-if="others[0]">
      <strong>{{ t('pairing.failed', { count: others.length }) }}</strong> {{ describeError(others[0]) }}
    </p>
    <template #actions>
      <button
        class="button quiet compact icon"
        :title="t('common.dismiss')"
        @click="pairing.failures.clear()"
      >
        <X />
      </button>
    </template>
  </NoticeBar>
</template>
