<script setup lang="ts">
import { ScrollText, SearchX, X } from '@lucide/vue';
import { computed } from 'vue';
import { useFleet } from '../fleet/fleet-store.ts';
import { t } from '../locales/i18n.ts';
import EmptyState from '../shared/EmptyState.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import { toLocalField } from '../shared/format.ts';
import LoadingState from '../shared/LoadingState.vue';
import SearchField from '../shared/SearchField.vue';
import BoardFilter from './BoardFilter.vue';
import LogLine from './LogLine.vue';
import LogList from './LogList.vue';
import { useLog } from './use-log.ts';

const LEVELS = ['D', 'I', 'W', 'E'] as const;

/** Without a board, it shows the whole fleet's lines. */
const props = defineProps<{ boardId: string | null }>();

const fleet = useFleet();
const { data, error, reload, filter, following, loadMore } = useLog(props.boardId);
const isFiltered = computed(
  () =>
    filter.search !== '' || filter.level !== 'D' || filter.tag !== null || filter.boardId !== props.boardId,
);
const lost = computed(() => data.value?.entries.reduce((sum, { lostBefore }) => sum + lostBefore, 0) ?? 0);
const localTime = computed({
  get: () => (filter.at === null ? '' : toLocalField(filter.at, 'second')),
  set: (text) => (filter.at = text ? Date.parse(text) : null),
});

function clearFilter(): void {
  Object.assign(filter, { search: '', level: 'D', tag: null, boardId: props.boardId });
}
</script>

<template>
  <div class="toolbar filters">
    <SearchField v-model="filter.search" :label="t('logs.search')" />
    <select v-model="filter.level" class="field" :aria-label="t('logs.levelLabel')">
      <option v-for="name in LEVELS" :key="name" :value="name">{{ t(`logs.atLeast.${name}`) }}</option>
    </select>
    <BoardFilter v-if="!boardId" v-model="filter.boardId" />
    <input
      v-model.lazy="localTime"
      class="field"
      type="datetime-local"
      step="1"
      max="9999-12-31T23:59:59"
      :aria-label="t('logs.goTo')"
      :title="t('logs.goTo')"
    />
    <button
      v-if="filter.tag !== null"
      class="button tag"
      :title="t('fleet.clearFilter')"
      @click="filter.tag = null"
    >
      <span class="clip">{{ t('logs.tagged', { tag: filter.tag }) }}</span><X />
    </button>
    <span class="grow" />
    <slot name="actions" />
  </div>
  <slot />
  <ErrorNotice :error="error ?? loadMore.error" :retry="reload" flush />
  <LogList
    v-if="data?.entries.length"
    v-slot="{ entry }"
    :key="data.source"
    v-model:following="following"
    :entries="data.entries"
    :focus-id="data.focusId"
  >
    <LogLine
      :entry
      :board-name="boardId ? undefined : fleet.nameOf(entry.boardId)"
      :is-focus="entry.id === data.focusId"
      can-filter
      @filter="Object.assign(filter, $event)"
    />
  </LogList>
  <EmptyState v-else-if="data && isFiltered" :icon="SearchX" :heading="t('logs.noMatch')">
    <button class="button" @click="clearFilter">{{ t('fleet.clearFilter') }}</button>
  </EmptyState>
  <EmptyState v-else-if="data" :icon="ScrollText" :heading="t('logs.empty')" :text="t('logs.emptyHelp')" />
  <LoadingState v-else-if="!error" />
  <footer v-if="data" class="row small foot">
    <span class="muted figure">{{ t('logs.shown', { count: data.entries.length }) }}</span>
    <span v-if="lost > 0" class="badge warning figure">{{ t('logs.dropped', { count: lost }) }}</span>
    <span class="grow" />
    <button
      v-if="data.hasEarlier"
      class="button quiet compact"
      :aria-disabled="loadMore.busy"
      @click="loadMore.run('earlier')"
    >
      {{ t('logs.earlier') }}
    </button>
    <button
      v-if="!following"
      class="button quiet compact"
      :aria-disabled="loadMore.busy"
      @click="loadMore.run('later')"
    >
      {{ t('logs.later') }}
    </button>
    <label class="row"><input v-model="following" type="checkbox" />{{ t('logs.follow') }}</label>
  </footer>
</template>

<style scoped>
.filters {
  flex-wrap: wrap;
  height: auto;
  min-height: var(--bar-height);
  padding-block: 7px;

  .search {
    flex: 1 1 140px;
    max-width: 280px;
  }
}
.tag {
  max-width: 200px;
}
.foot {
  flex: none;
  height: 32px;
  padding: 0 var(--space-4);
  border-top: var(--border);
}
</style>
