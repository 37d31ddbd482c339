<script setup lang="ts">
import { FileText, Plus, RefreshCw } from '@lucide/vue';
import { computed, shallowRef, watch } from 'vue';
import { whyUnavailable } from '../board/availability.ts';
import { call, useBoardEvent } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useQuery } from '../connection/use-query.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import EmptyState from '../shared/EmptyState.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import PromptDialog from '../shared/PromptDialog.vue';
import { useDrafts } from './draft-store.ts';
import FileEditor from './FileEditor.vue';
import FileList from './FileList.vue';
import StorageSummary from './StorageSummary.vue';

const MAIN_FILE = 'memory/MEMORY.md';

const props = defineProps<{ board: ShownBoard }>();
const boardId = props.board.id;

const drafts = useDrafts();
const unavailable = computed(() => whyUnavailable(props.board, 'files'));
const { data: listing, error, reload } = useQuery(() => call('files.list', { boardId }));
useBoardEvent('files.changed', boardId, reload);
const sync = useAction(() => call('files.sync', { boardId }).then(reload));

const files = computed(() => new Map(listing.value?.files.map((file) => [file.path, file])));
const editedPaths = computed(() => drafts.of(boardId).map(({ path }) => path));
const paths = computed(() => [...new Set([...files.value.keys(), ...editedPaths.value])].toSorted());

// Once shown, a file stays open, whatever else appears in the list.
const current = shallowRef<string>();
watch(paths, (all) => {
  current.value ??= editedPaths.value[0] ?? (all.includes(MAIN_FILE) ? MAIN_FILE : all[0]);
});

const isNaming = shallowRef(false);
function create(typed: string): undefined {
  const path = typed.replace(/^\/+/, '');
  if (!paths.value.includes(path)) drafts.keep({ boardId, path, text: '', baseSha256: null });
  current.value = path;
}
</script>

<template>
  <NoticeBar v-if="unavailable" flush>{{ unavailable }} {{ t('memory.showingStored') }}</NoticeBar>
  <ErrorNotice :error :retry="reload" flush />
  <ErrorNotice :error="sync.error" :lead="t('memory.syncFailed')" flush />
  <div v-if="listing" class="split">
    <div class="sidebar">
      <div class="toolbar tools">
        <button class="button quiet" :disabled="!!unavailable || sync.busy" @click="sync.run()">
          <RefreshCw :class="{ spin: sync.busy }" />{{ t('memory.sync') }}
        </button>
        <button class="button quiet icon push" :title="t('memory.newFile')" @click="isNaming = true">
          <Plus />
        </button>
      </div>
      <FileList :paths :edited-paths :current @open="current = $event" />
      <StorageSummary :listing />
    </div>
    <FileEditor
      v-if="current !== undefined"
      :key="current"
      :board-id
      :path="current"
      :file="files.get(current)"
      :writable="!unavailable"
    />
    <EmptyState v-else :icon="FileText" :heading="t('memory.empty')" :text="t('memory.emptyHelp')" />
  </div>
  <PromptDialog
    v-if="isNaming"
    :heading="t('memory.newFile')"
    :description="t('memory.newFileHelp')"
    :label="t('memory.path')"
    :example="t('memory.pathExample')"
    :verb="t('memory.create')"
    :accept="create"
    @close="isNaming = false"
  />
</template>

<style scoped>
.tools {
  padding: 0 var(--space-2) 0 var(--space-1);
}
</style>
