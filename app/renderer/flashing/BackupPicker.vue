<script setup lang="ts">
import { computed, watch } from 'vue';
import { call } from '../connection/engine.ts';
import { useQuery } from '../connection/use-query.ts';
import BoardSelect from '../fleet/BoardSelect.vue';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import { formatDateTime } from '../shared/format.ts';

const boardId = defineModel<string>('boardId', { required: true });
/** A backup's id, `synced` or `stock`. Empty leaves the choice to the engine, as `mimifleet restore` does. */
const from = defineModel<string>('from', { required: true });

const { data: backups, error } = useQuery(
  () => call('flash.backups', { boardId: boardId.value }),
  () => boardId.value || null,
);
const stock = computed(() => backups.value?.find(({ kind, hasFirmware }) => kind === 'stock' && hasFirmware));
watch(boardId, () => (from.value = ''));
</script>

<template>
  <BoardSelect v-model="boardId" :label="t('flash.whose')" />
  <select v-if="boardId" v-model="from" class="field" :aria-label="t('flash.from')">
    <option value="">{{ t('flash.newest') }}</option>
    <option v-for="{ id, at, files, problems } in backups" :key="id" :value="id">
      {{
        t(problems.length > 0 ? 'flash.damagedBackupOf' : 'flash.backupOf', {
          at: formatDateTime(at),
          count: files,
        })
      }}
    </option>
    <option value="synced">{{ t('flash.synced') }}</option>
    <option v-if="stock" value="stock">{{ t('flash.backToStock', { version: stock.version ?? '' }) }}</option>
  </select>
  <ErrorNotice :error />
</template>
