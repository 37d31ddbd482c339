<script setup lang="ts">
import { Search, SearchX } from '@lucide/vue';
import { onMounted, shallowRef, useTemplateRef, watch } from 'vue';
import type { SearchHit } from '../../api/memory-records.ts';
import { call, useEvent } from '../connection/engine.ts';
import { useQuery } from '../connection/use-query.ts';
import { useFleet } from '../fleet/fleet-store.ts';
import { t } from '../locales/i18n.ts';
import { useOpenFile } from '../memory/open-file-store.ts';
import EmptyState from '../shared/EmptyState.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import SearchField from '../shared/SearchField.vue';
import { useApp } from '../shell/app-store.ts';
import MessageContext from './MessageContext.vue';
import { useSearch } from './search-store.ts';
import SearchResult from './SearchResult.vue';

const PAGE_HITS = 50;
const MAX_HITS = 1000;

const [app, fleet, search, opening] = [useApp(), useFleet(), useSearch(), useOpenFile()];

const limit = shallowRef(PAGE_HITS);
const messageId = shallowRef<number | null>(null);
const question = (): string => `${search.boardId} ${search.text}`;
watch(question, () => {
  limit.value = PAGE_HITS;
  messageId.value = null;
});

/** How much the index has yet to take in, while the search waits for it. */
const unindexed = shallowRef(0);
useEvent('search.indexing', ({ waiting }) => (unindexed.value = waiting));

const { data, error, reload } = useQuery(
  () =>
    call('search.query', {
      text: search.text,
      boardIds: search.boardId ? [search.boardId] : undefined,
      limit: limit.value,
    }).finally(() => (unindexed.value = 0)),
  () => (search.text.trim() ? `${limit.value} ${question()}` : null),
);
useEvent('memory.erased', reload);

function open({ boardId, path, kind, version, messageId: found }: SearchHit): void {
  messageId.value = found;
  if (kind === 'message') return;
  opening.request = { boardId, path, version: kind === 'former' ? (version ?? undefined) : undefined };
  app.showBoard(boardId, 'memory');
}

const bar = useTemplateRef('bar');
onMounted(() => bar.value?.querySelector('input')?.select());
</script>

<template>
  <section class="pane" :aria-label="t('pages.search')">
    <div ref="bar" class="toolbar">
      <SearchField v-model="search.text" class="grow question" :label="t('search.label')" />
      <select v-model="search.boardId" class="field" :aria-label="t('plan.boards')">
        <option value="">{{ t('choices.allBoards') }}</option>
        <option v-for="{ id, name } in fleet.adopted" :key="id" :value="id">{{ name }}</option>
      </select>
    </div>
    <ErrorNotice :error :retry="reload" flush />
    <NoticeBar v-if="unindexed" flush>{{ t('search.indexing', { count: unindexed }) }}</NoticeBar>
    <EmptyState
      v-if="!search.text.trim()"
      :icon="Search"
      :heading="t('search.heading')"
      :text="t('search.help')"
    />
    <EmptyState
      v-else-if="data?.hits.length === 0"
      :icon="SearchX"
      :heading="t('search.nothing')"
      :text="t('search.help')"
    />
    <div v-else-if="data" class="split">
      <nav class="scroll sidebar-list" :aria-label="t('search.results')">
        <SearchResult
          v-for="hit in data.hits"
          :key="`${hit.kind} ${hit.messageId ?? hit.version}`"
          :hit
          :board-name="fleet.nameOf(hit.boardId)"
          :aria-current="messageId !== null && hit.messageId === messageId"
          @open="open(hit)"
        />
        <button v-if="data.hasMore && limit < MAX_HITS" class="button quiet" @click="limit += PAGE_HITS">
          {{ t('search.more') }}
        </button>
      </nav>
      <MessageContext v-if="messageId !== null" :message-id />
    </div>
  </section>
</template>

<style scoped>
.question {
  width: 100%;
  max-width: 520px;
}
</style>
