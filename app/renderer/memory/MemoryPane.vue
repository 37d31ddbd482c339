<script setup lang="ts">
import { FileText, Plus, RefreshCw } from '@lucide/vue';
import { computed, shallowRef, watch } from 'vue';
import type { Edit } from '../../api/memory-records.ts';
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
import MemoryMenu from './MemoryMenu.vue';
import { type FileRequest, useOpenFile } from './open-file-store.ts';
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
const edits = computed(() => new Map(listing.value?.edits.map((edit) => [edit.path, edit])));
const marks = computed(
  () =>
    new Map<string, Edit['state'] | 'draft'>([
      ...drafts.of(boardId).map(({ path }) => [path, 'draft'] as const),
      ...[...edits.value].map(([path, { state }]) => [path, state] as const),
    ]),
);
const paths = computed(() => [...new Set([...files.value.keys(), ...marks.value.keys()])].toSorted());
const removed = computed(() => listing.value?.removed.map(({ path }) => path) ?? []);

const opening = useOpenFile();
const current = shallowRef<Omit<FileRequest, 'boardId'> | null>(
  opening.request?.boardId === boardId ? opening.request : null,
);
opening.request = null;
// Once shown, a file stays open, whatever else appears in the list.
watch(paths, (all) => {
  const path = [...marks.value.keys()].at(-1) ?? (all.includes(MAIN_FILE) ? MAIN_FILE : all[0]);
  if (path !== undefined) current.value ??= { path };
});

const isNaming = shallowRef(false);
function create(typed: string): undefined {
  const path = typed.replace(/^\/(spiffs\/)?/, '');
  if (!paths.value.includes(path)) drafts.keep({ boardId, path, text: '', baseSha256: null });
  current.value = { path };
}
</script>

<template>
  <NoticeBar v-if="unavailable" flush>{{ unavailable }} {{ t('memory.showingStored') }}</NoticeBar>
  <ErrorNotice :error :retry="reload" flush />
  <ErrorNotice :error="sync.error" :lead="t('memory.syncFailed')" flush />
  <div v-if="listing" class="split">
    <div class="sidebar">
      <div class="toolbar tools">
        <button class="button quiet" :disabled="!!unavailable" :aria-disabled="sync.busy" @click="sync.run()">
          <RefreshCw :class="{ spin: sync.busy }" />{{ t('memory.sync') }}
        </button>
        <button class="button quiet icon push" :title="t('memory.newFile')" @click="isNaming = true">
          <Plus />
        </button>
        <MemoryMenu :board @erased="current = null" />
      </div>
      <FileList
        :paths
        :removed-paths="removed.filter((path) => !marks.has(path))"
        :marks
        :current="current?.path"
        @open="current = { path: $event }"
      />
      <StorageSummary :listing />
    </div>
    <FileEditor
      v-if="current"
      :key="current.path"
      :board-id
      :path="current.path"
      :version="current.version"
      :file="files.get(current.path)"
      :edit="edits.get(current.path)"
      :is-removed="removed.includes(current.path)"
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
  gap: 0;
  padding: 0 var(--space-1);
}
</style>
