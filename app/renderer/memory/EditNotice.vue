<script setup lang="ts">
import { ADVICE } from '../../api/advice.ts';
import type { Edit } from '../../api/memory-records.ts';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { localAdvice, t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import NoticeBar from '../shared/NoticeBar.vue';

const props = defineProps<{ boardId: string; edit: Edit; isOnBoard: boolean; isEdited?: boolean }>();
const resolve = useAction((keep: 'mine' | 'board') =>
  call('files.resolve', { boardId: props.boardId, path: props.edit.path, keep }),
);
</script>

<template>
  <NoticeBar :tone="edit.state === 'queued' ? 'info' : 'warning'" flush>
    <template v-if="edit.state === 'queued'">{{
      t(edit.sha256 ? 'memory.queued' : 'memory.queuedRemoval')
    }}</template>
    <template v-else-if="edit.state === 'refused'">{{ t('memory.refused') }} {{ edit.problem }}</template>
    <template v-else-if="edit.problem === ADVICE.storage.held">{{ localAdvice(edit.problem) }}</template>
    <template v-else-if="!isOnBoard">{{ t('memory.conflictRemoved') }}</template>
    <template v-else>{{ t(edit.sha256 ? 'memory.conflict' : 'memory.conflictChanged') }}</template>
    <template v-if="!isEdited" #actions>
      <button
        v-if="edit.state === 'conflict'"
        class="button compact"
        :aria-disabled="resolve.busy"
        @click="resolve.run('mine')"
      >
        {{ t('memory.keepMine') }}
      </button>
      <button class="button compact" :aria-disabled="resolve.busy" @click="resolve.run('board')">
        {{ t(edit.state === 'conflict' ? 'memory.keepTheirs' : 'memory.withdraw') }}
      </button>
    </template>
  </NoticeBar>
  <ErrorNotice :error="resolve.error" flush />
</template>
