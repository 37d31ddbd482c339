<script setup lang="ts">
import { X } from '@lucide/vue';
import { computed, shallowRef } from 'vue';
import { t } from '../locales/i18n.ts';
import { BULK_ACTIONS } from './bulk-actions.ts';
import { useFleet } from './fleet-store.ts';
import { useList } from './list-store.ts';

const fleet = useFleet();
const list = useList();

/** A dialog keeps the boards that it was opened on, though they change and leave the filter meanwhile. */
const opened = shallowRef<{ name: keyof typeof BULK_ACTIONS; ids: string[] } | null>(null);
const boards = computed(() => opened.value?.ids.flatMap((id) => fleet.byId.get(id) ?? []) ?? []);
</script>

<template>
  <div v-if="list.chosen.length > 0" class="row bar" role="group" :aria-label="t('bulk.bar')">
    <button class="button quiet icon" :title="t('bulk.clear')" @click="list.ticked.clear()"><X /></button>
    <strong class="figure count" role="status">{{ t('bulk.count', { count: list.chosen.length }) }}</strong>
    <button
      v-for="({ icon }, name) in BULK_ACTIONS"
      :key="name"
      class="button"
      @click="opened = { name, ids: list.chosen.map(({ id }) => id) }"
    >
      <component :is="icon" />{{ t(`bulk.${name}`) }}
    </button>
  </div>
  <component :is="BULK_ACTIONS[opened.name].dialog" v-if="opened" :boards @close="opened = null" />
</template>

<style scoped>
.bar {
  container-type: inline-size;
  flex: none;
  flex-wrap: wrap;
  gap: 6px;
  padding: var(--space-2);
  border-top: var(--border);
  background: var(--sunken);
}
.count {
  margin-right: var(--space-2);
}
@container (width < 900px) {
  .button:not(.icon) .lucide {
    display: none;
  }
}
</style>
