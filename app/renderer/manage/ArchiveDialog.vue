<script setup lang="ts">
import { defineAsyncComponent, shallowRef } from 'vue';
import type { ArchivedBoard } from '../../api/setup-records.ts';
import SetAsideNotice from '../app-data/SetAsideNotice.vue';
import { call, useEvent } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useQuery } from '../connection/use-query.ts';
import { locale, t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import ModalDialog from '../shared/ModalDialog.vue';

const ExportDialog = defineAsyncComponent(() => import('../memory/ExportDialog.vue'));

const emit = defineEmits<{ close: [] }>();
const { data: archive, error, reload } = useQuery(() => call('fleet.archive', {}));
useEvent('setup.changed', reload);
const exporting = shallowRef<ArchivedBoard | null>(null);
const doomed = shallowRef<string | null>(null);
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
        <span class="small muted grow">{{ new Date(board.archivedAt).toLocaleDateString(locale()) }}</span>
        <button type="button" class="button compact" @click="exporting = board">
          {{ t('bulk.export') }}
        </button>
        <button
          type="button"
          class="button compact destructive"
          @click="doomed === board.id ? erase.run(board.id) : (doomed = board.id)"
          @blur="doomed = null"
        >
          {{ t(doomed === board.id ? 'profiles.removeNow' : 'profiles.remove') }}
        </button>
      </li>
      <li v-if="archive.length === 0" class="card-row muted">{{ t('manage.archiveEmpty') }}</li>
    </ul>
    <SetAsideNotice />
    <ErrorNotice :error="erase.error ?? error" />
  </ModalDialog>
</template>
