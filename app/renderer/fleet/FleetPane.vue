<script setup lang="ts">
import { SearchX } from '@lucide/vue';
import { whenever } from '@vueuse/core';
import { computed, defineAsyncComponent, useTemplateRef } from 'vue';
import { t } from '../locales/i18n.ts';
import EmptyState from '../shared/EmptyState.vue';
import SearchField from '../shared/SearchField.vue';
import { useApp } from '../shell/app-store.ts';
import { countTags } from './arrange.ts';
import BulkBar from './BulkBar.vue';
import { useFleet } from './fleet-store.ts';
import FleetTable from './FleetTable.vue';
import { useList } from './list-store.ts';
import NewBoardsStrip from './NewBoardsStrip.vue';
import { usePairing } from './pairing-store.ts';

const CertificateDialog = defineAsyncComponent(() => import('./CertificateDialog.vue'));

const app = useApp();
const fleet = useFleet();
const list = useList();
const pairing = usePairing();

const tags = computed(() => countTags(fleet.boards));
const tagFilter = computed({
  get: () => (tags.value.some(([tag]) => list.filter === `tag:${tag}`) ? list.filter : ''),
  set: (filter) => (list.filter = filter),
});

// The demo starts in a chat, which suggests what to try.
whenever(
  () => app.isDemo && !fleet.hasSelected && list.shown[0],
  ({ id }) => app.showBoard(id, 'chat'),
  { immediate: true },
);

const toolbar = useTemplateRef('toolbar');
whenever(
  () => list.wantsFilter && toolbar.value?.querySelector('input'),
  (input) => {
    input.select();
    input.focus();
    list.wantsFilter = false;
  },
);
</script>

<template>
  <section class="pane" :class="{ beside: fleet.selected }" :aria-label="t('fleet.fleet')">
    <div ref="toolbar" class="toolbar">
      <SearchField v-model="list.filter" :label="t('fleet.filter')" class="filter" />
      <select
        v-if="tags.length > 0 && !fleet.selected"
        v-model="tagFilter"
        class="field"
        :aria-label="t('tags.filter')"
      >
        <option value="">{{ t('tags.any') }}</option>
        <option v-for="[tag, count] in tags" :key="tag" :value="`tag:${tag}`">{{ tag }} ({{ count }})</option>
      </select>
      <span v-if="list.filter" class="small muted figure">
        {{ t('fleet.matching', { shown: list.shown.length, count: fleet.boards.length }) }}
      </span>
    </div>
    <NewBoardsStrip />
    <FleetTable v-if="list.shown.length > 0" />
    <EmptyState v-else :icon="SearchX" :heading="t('fleet.noMatch')" :text="t('fleet.noMatchHelp')">
      <button class="button" @click="list.filter = ''">{{ t('fleet.clearFilter') }}</button>
    </EmptyState>
    <BulkBar />
    <CertificateDialog v-if="pairing.doubted" :board="pairing.doubted" />
  </section>
</template>

<style scoped>
.beside .filter {
  flex: 1;
}
</style>
