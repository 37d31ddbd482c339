<script setup lang="ts">
import { Radar } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import { canPair, isNew } from './board-state.ts';
import { useFleet } from './fleet-store.ts';
import { usePairing } from './pairing-store.ts';

const fleet = useFleet();
const pairing = usePairing();

const found = computed(() => fleet.boards.filter(isNew));
const failures = computed(() =>
  fleet.boards.filter(canPair).flatMap(({ id }) => pairing.failures.get(id) ?? []),
);
const closed = computed(() => failures.value.filter(({ code }) => code === 'pairing-closed'));
const others = computed(() => failures.value.filter(({ code }) => code !== 'pairing-closed'));
</script>

<template>
  <NoticeBar v-if="found.length > 0" tone="good" :icon="Radar" flush>
    <strong>{{ t('pairing.found', { count: found.length }) }}</strong>
    <template #actions>
      <button
        class="button primary compact"
        :disabled="found.every(({ id }) => pairing.running.has(id))"
        @click="found.forEach(pairing.pair)"
      >
        {{ t('pairing.pairAll') }}
      </button>
    </template>
  </NoticeBar>
  <NoticeBar v-if="closed.length > 0" tone="warning" flush>
    <strong>{{ t('pairing.closed', { count: closed.length }) }}</strong> {{ t('pairing.closedHelp') }}
  </NoticeBar>
  <ErrorNotice :error="others[0] ?? null" :lead="t('pairing.failed', { count: others.length })" flush />
</template>
