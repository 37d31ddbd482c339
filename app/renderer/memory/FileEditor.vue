<script setup lang="ts">
import { Binary } from '@lucide/vue';
import { computed } from 'vue';
import type { StoredFile } from '../../api/memory-records.ts';
import { t } from '../locales/i18n.ts';
import EmptyState from '../shared/EmptyState.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import { formatBytes } from '../shared/format.ts';
import LoadingState from '../shared/LoadingState.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import { useFile } from './use-file.ts';

const props = defineProps<{
  boardId: string;
  path: string;
  file: StoredFile | undefined;
  writable: boolean;
}>();

const { data, error, reload, storedText, text, isEdited, isConflicted, save, discard } = useFile(
  props.boardId,
  props.path,
  () => props.file,
);
const canWrite = computed(() => props.writable && isEdited.value && !save.busy);

function saveUnlessConflicted(): void {
  if (canWrite.value && !isConflicted.value) void save.run();
}
</script>

<template>
  <div
    class="pane"
    @keydown.ctrl.s.prevent="saveUnlessConflicted"
    @keydown.meta.s.prevent="saveUnlessConflicted"
  >
    <div class="toolbar">
      <h3 class="mono clip" :title="path">{{ path }}</h3>
      <span v-if="file" class="small muted figure">{{ formatBytes(file.size) }}</span>
      <template v-if="isEdited">
        <span class="badge warning">{{ t('common.unsaved') }}</span>
        <button class="button quiet push" :disabled="save.busy" @click="discard">
          {{ t('common.discard') }}
        </button>
        <button
          class="button"
          :class="isConflicted ? 'destructive' : 'primary'"
          :disabled="!canWrite"
          @click="save.run()"
        >
          {{ t(isConflicted ? 'memory.overwrite' : 'common.save') }}
        </button>
      </template>
    </div>
    <NoticeBar v-if="isConflicted" tone="warning" flush>{{
      t(file ? 'memory.conflict' : 'memory.removed')
    }}</NoticeBar>
    <ErrorNotice
      v-if="!isConflicted || save.error?.code !== 'conflict'"
      :error="save.error"
      :lead="t('memory.notSaved')"
      flush
    />
    <ErrorNotice :error :retry="reload" flush />
    <EmptyState
      v-if="data?.exact === null && !isEdited"
      :icon="Binary"
      :heading="t('memory.binary')"
      :text="t('memory.binaryHelp')"
    />
    <template v-else-if="data">
      <textarea v-model="text" class="mono" spellcheck="false" :aria-label="t('memory.content')" />
      <template v-if="isConflicted && file">
        <h4 class="small muted">{{ t('memory.onBoard') }}</h4>
        <textarea
          class="mono theirs"
          readonly
          :value="data.exact === null ? t('memory.binary') : storedText"
          :aria-label="t('memory.onBoard')"
        />
      </template>
    </template>
    <LoadingState v-else-if="!error" />
  </div>
</template>

<style scoped>
h3 {
  font-weight: 500;
}
textarea {
  flex: 1;
  padding: var(--space-3) var(--space-4);
  border: 0;
  outline: none;
  background: none;
  line-height: 1.6;
  resize: none;
  tab-size: 4;
}
textarea:focus {
  box-shadow: inset 2px 0 var(--accent);
}
h4 {
  padding: var(--space-2) var(--space-4) 0;
  border-top: var(--border);
}
h4,
.theirs {
  background: var(--sunken);
}
</style>
