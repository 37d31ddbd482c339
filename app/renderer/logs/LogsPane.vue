<script setup lang="ts">
import { ScrollText, SearchX } from '@lucide/vue';
import { computed, shallowRef, watch } from 'vue';
import { whyUnavailable } from '../board/availability.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import EmptyState from '../shared/EmptyState.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import LoadingState from '../shared/LoadingState.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import SearchField from '../shared/SearchField.vue';
import LogList from './LogList.vue';
import { useLog } from './use-log.ts';

const LEVELS = ['D', 'I', 'W', 'E'] as const;

const props = defineProps<{ board: ShownBoard }>();

const following = shallowRef(true);
const { data, error, reload, level, search, loadEarlier } = useLog(props.board.id, () => following.value);
const unavailable = computed(() => whyUnavailable(props.board, 'logs'));
watch([level, search], () => (following.value = true));

function clearFilter(): void {
  level.value = 'D';
  search.value = '';
}

function showEarlier(): void {
  following.value = false;
  void loadEarlier.run();
}
</script>

<template>
  <div class="toolbar">
    <SearchField v-model="search" :label="t('logs.search')" />
    <select v-model="level" class="field level" :aria-label="t('logs.levelLabel')">
      <option v-for="name in LEVELS" :key="name" :value="name">{{ t(`logs.atLeast.${name}`) }}</option>
    </select>
    <span class="grow" />
    <button v-if="data?.hasEarlier" class="button quiet" :disabled="loadEarlier.busy" @click="showEarlier">
      {{ t('logs.earlier') }}
    </button>
    <label class="row follow"><input v-model="following" type="checkbox" />{{ t('logs.follow') }}</label>
  </div>
  <NoticeBar v-if="unavailable" flush>{{ unavailable }} {{ t('unavailable.showingStored') }}</NoticeBar>
  <ErrorNotice :error="error ?? loadEarlier.error" :retry="reload" flush />
  <LogList
    v-if="data?.entries.length"
    :key="data.source"
    v-model:following="following"
    :entries="data.entries"
  />
  <EmptyState v-else-if="data && (search || level !== 'D')" :icon="SearchX" :heading="t('logs.noMatch')">
    <button class="button" @click="clearFilter">{{ t('fleet.clearFilter') }}</button>
  </EmptyState>
  <EmptyState v-else-if="data" :icon="ScrollText" :heading="t('logs.empty')" :text="t('logs.emptyHelp')" />
  <LoadingState v-else-if="!error" />
</template>

<style scoped>
.level,
.follow {
  flex: none;
}
</style>
