<script setup lang="ts">
import { Binary, Send, Trash2 } from '@lucide/vue';
import { computed, shallowRef } from 'vue';
import type { Edit, StoredFile } from '../../api/memory-records.ts';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { t } from '../locales/i18n.ts';
import BusyButton from '../shared/BusyButton.vue';
import EmptyState from '../shared/EmptyState.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import LoadingState from '../shared/LoadingState.vue';
import MarkdownText from '../shared/MarkdownText.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import SegmentedChoice from '../shared/SegmentedChoice.vue';
import { isMarkdown } from './code-setup.ts';
import CodeView from './CodeView.vue';
import EditNotice from './EditNotice.vue';
import FileHistory from './FileHistory.vue';
import SendFileDialog from './SendFileDialog.vue';
import { useFile } from './use-file.ts';

const props = defineProps<{
  boardId: string;
  path: string;
  file: StoredFile | undefined;
  edit: Edit | undefined;
  isRemoved: boolean;
  /** Opens the history at this version. */
  version: number | undefined;
}>();

const { data, error, reload, text, isEdited, isOvertaken, save, discard } = useFile(props);
const remove = useAction(() => call('files.remove', { boardId: props.boardId, path: props.path }));
const isGone = computed(() => props.isRemoved && !props.edit && !isEdited.value);
const isSending = shallowRef(false);

const chosen = shallowRef<'edit' | 'preview' | 'history'>(props.version === undefined ? 'edit' : 'history');
const mode = computed(() => (isGone.value ? 'history' : chosen.value));
const modes = computed(() => [
  'edit' as const,
  ...(isMarkdown(props.path) ? ['preview' as const] : []),
  ...(props.file || props.edit || props.isRemoved ? ['history' as const] : []),
]);
</script>

<template>
  <div class="pane" @keydown.ctrl.s.prevent="save.run()" @keydown.meta.s.prevent="save.run()">
    <div class="toolbar">
      <h3 class="mono clip grow" :title="path">{{ path }}</h3>
      <template v-if="isEdited">
        <button class="button quiet" :aria-disabled="save.busy" @click="discard">
          {{ t('common.discard') }}
        </button>
        <BusyButton class="primary" :busy="save.busy" @click="save.run()">
          {{ t('common.save') }}
        </BusyButton>
      </template>
      <template v-else-if="file && !edit">
        <button class="button quiet icon" :title="t('memory.send')" @click="isSending = true">
          <Send />
        </button>
        <button
          class="button quiet icon"
          :title="t('memory.remove')"
          :aria-disabled="remove.busy"
          @click="remove.run()"
        >
          <Trash2 />
        </button>
      </template>
      <SegmentedChoice
        v-if="!isGone && modes.length > 1"
        v-slot="{ choice }"
        v-model="chosen"
        :choices="modes"
      >
        {{ t(`memory.mode.${choice}`) }}
      </SegmentedChoice>
    </div>
    <EditNotice v-if="edit && !save.busy && !remove.busy" :board-id :edit :is-on-board="!!file" :is-edited />
    <NoticeBar v-if="isGone" flush>{{ t('memory.removed') }}</NoticeBar>
    <NoticeBar v-if="isOvertaken" flush>{{ t('memory.overtaken') }}</NoticeBar>
    <ErrorNotice :error="save.error" :lead="t('memory.notSaved')" flush />
    <ErrorNotice :error="remove.error" flush />
    <ErrorNotice :error :retry="reload" flush />
    <FileHistory v-if="mode === 'history'" :board-id :path :on-board="file?.sha256" :version />
    <EmptyState
      v-else-if="data?.exact === null && !isEdited"
      :icon="Binary"
      :heading="t('memory.binary')"
      :text="t('memory.binaryHelp')"
    />
    <div v-else-if="data && mode === 'preview'" class="scroll" tabindex="0">
      <MarkdownText class="preview" :text />
    </div>
    <CodeView v-else-if="data" v-model="text" :path :label="t('memory.content')" :original="data.theirs" />
    <LoadingState v-else-if="!error" />
    <SendFileDialog
      v-if="isSending && file"
      :path
      :sha256="file.sha256"
      :read="() => call('files.read', { boardId, path })"
      :except="boardId"
      @close="isSending = false"
    />
  </div>
</template>

<style scoped>
h3 {
  font-weight: 500;
}
.preview {
  max-width: 760px;
  padding: var(--space-4);
}
</style>
