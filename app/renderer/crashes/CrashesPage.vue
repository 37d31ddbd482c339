<script setup lang="ts">
import { ShieldCheck } from '@lucide/vue';
import { useThrottleFn } from '@vueuse/core';
import { computed, shallowRef, watch } from 'vue';
import { call, useEvent } from '../connection/engine.ts';
import { useQuery } from '../connection/use-query.ts';
import { t } from '../locales/i18n.ts';
import { now } from '../shared/clock.ts';
import EmptyState from '../shared/EmptyState.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import { formatAgo } from '../shared/format.ts';
import LoadingState from '../shared/LoadingState.vue';
import CrashGroupPane from './CrashGroupPane.vue';

const { data: groups, error, reload } = useQuery(() => call('crashes.groups', {}));
const refresh = useThrottleFn(reload, 1000, true);
useEvent('crashes.changed', () => void refresh());
useEvent('memory.erased', reload);

const signature = shallowRef<string>();
const selected = computed(() => groups.value?.find((group) => group.signature === signature.value));
// Once open, a group stays so when a newer crash changes the order.
watch(groups, (all) => (signature.value = (selected.value ?? all?.[0])?.signature));
</script>

<template>
  <section class="pane" :aria-label="t('pages.crashes')">
    <ErrorNotice :error :retry="reload" flush />
    <div v-if="groups?.length" class="split">
      <ul class="sidebar groups" :aria-label="t('crashes.groups')">
        <li v-for="{ signature: key, latest, count, boardIds } in groups" :key>
          <button class="sidebar-item tall" :aria-current="key === signature" @click="signature = key">
            <strong class="summary">{{ latest.summary || t(`crashes.reason.${latest.reason}`) }}</strong>
            <span class="small muted figure">
              {{
                [
                  t('crashes.times', { count }),
                  t('crashes.boards', { count: boardIds.length }),
                  formatAgo(latest.at, now),
                ].join(' · ')
              }}
            </span>
          </button>
        </li>
      </ul>
      <CrashGroupPane v-if="selected" :key="selected.signature" :group="selected" />
    </div>
    <EmptyState
      v-else-if="groups"
      :icon="ShieldCheck"
      :heading="t('crashes.empty')"
      :text="t('crashes.emptyHelp')"
    />
    <LoadingState v-else-if="!error" />
  </section>
</template>

<style scoped>
.groups {
  gap: 2px;
  width: clamp(240px, 28%, 360px);
  padding: var(--space-2);
  overflow-y: auto;
}

.summary {
  display: -webkit-box;
  overflow: hidden;
  overflow-wrap: anywhere;
  font-weight: 500;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 2;
}
</style>
