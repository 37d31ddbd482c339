<script setup lang="ts">
import { defineAsyncComponent, shallowRef } from 'vue';
import type { ArchivedBoard } from '../../api/setup-records.ts';
import SetAsideNotice from '../app-data/SetAsideNotice.vue';
import { call, useEvent } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useQuery } from '../connection/use-query.ts';
import { t } from '../locales/i18n.ts';
import DeleteButton from '../shared/DeleteButton.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import { formatDateTime } from '../shared/format.ts';
import ModalDialog from '../shared/ModalDialog.vue';

const ExportDialog = defineAsyncComponent(() => import('../memory/ExportDialog.vue'));

const emit = defineEmits<{ close: [] }>();
const { data: archive, error, reload } = useQuery(() => call('fleet.archive', {}));
useEvent('setup.changed', reload);
const exporting = shallowRef<ArchivedBoard | null>(null);
const erase = useAction((boardId: string) => call('fleet.forget', { boardId, erase: true }));
</script>

<template>
  <ExportDialog v-if="exporting" :board="exporting" @close="exporting = null" />
  <ModalDialog
    v-else
    :heading="t('dialogs.archive')"
    :description="t('manage.archiveHelp')"
    wide
    @close="emit('close')"
  >
    <ul v-if="archive" class="card">
      <li v-for="board in archive" :key="board.id" class="card-row">
        <strong class="clip">{{ board.name }}</strong>
        <span class="small muted grow">{{ formatDateTime(board.archivedAt) }}</span>
        <button type="button" class="button compact" @click="exporting = board">
          {{ t('bulk.export') }}
        </button>
        <DeleteButton class="compact" @delete="erase.run(board.id)" />
      </li>
      <li v-if="archive.length === 0" class="card-row muted">{{ t('manage.archiveEmpty') }}</li>
    </ul>
    <SetAsideNotice />
    <ErrorNotice :error="erase.error ?? error" />
  </ModalDialog>
</template>
