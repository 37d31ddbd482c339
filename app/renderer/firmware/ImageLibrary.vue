<script setup lang="ts">
import { computed, shallowRef } from 'vue';
import type { FirmwareImage } from '../../api/records.ts';
import { whyUnavailable } from '../board/availability.ts';
import { call, useEvent } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useQuery } from '../connection/use-query.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import FileButton from '../shared/FileButton.vue';
import { formatBytes, formatMoment } from '../shared/format.ts';
import NoticeBar from '../shared/NoticeBar.vue';
import { readUpload } from '../shared/upload.ts';
import { useUpdates } from './update-store.ts';
import UpdateDialog from './UpdateDialog.vue';

const props = defineProps<{ board: ShownBoard }>();

const { data: images, error, reload } = useQuery(() => call('updates.library', {}));
useEvent('library.changed', reload);

const pickedName = shallowRef('');
const add = useAction(async (file: File) => {
  pickedName.value = file.name;
  await call('updates.addImage', { data: await readUpload(file) });
});

const update = useUpdates().of(props.board.id);
const unavailable = computed(() => whyUnavailable(props.board, 'update'));
const isUpdating = computed(() => update.busy || props.board.update !== null);
const proposed = shallowRef<FirmwareImage | null>(null);
</script>

<template>
  <section class="stack" :aria-label="t('firmware.library')">
    <div class="row">
      <h3 class="grow">{{ t('firmware.library') }}</h3>
      <FileButton :busy="add.busy" @pick="add.run">{{ t('firmware.add') }}</FileButton>
    </div>
    <ErrorNotice :error="add.error" :lead="t('firmware.refused', { name: pickedName })" />
    <ErrorNotice :error :retry="reload" />
    <NoticeBar v-if="unavailable && !isUpdating">{{ unavailable }}</NoticeBar>
    <ul v-if="images" class="card">
      <li v-for="image in images" :key="image.sha256" class="card-row">
        <strong class="mono clip">{{ image.version }}</strong>
        <span v-if="image.virtualOnly" class="badge virtual">{{ t('firmware.virtualOnly') }}</span>
        <span class="mono muted figure push" :title="image.sha256">{{ image.sha256.slice(0, 12) }}</span>
        <span
          class="small muted figure size"
          :title="t('firmware.added', { when: formatMoment(image.addedAt) })"
        >
          {{ formatBytes(image.size) }}
        </span>
        <span class="row action">
          <span v-if="image.sha256 === board.imageSha256" class="badge accent">{{
            t('firmware.installed')
          }}</span>
          <button
            v-else
            class="button compact"
            :disabled="!!unavailable || isUpdating || (image.virtualOnly && !board.virtual)"
            @click="proposed = image"
          >
            {{ t('firmware.update') }}
          </button>
        </span>
      </li>
      <li v-if="images.length === 0" class="card-row muted">{{ t('firmware.noImages') }}</li>
    </ul>
    <UpdateDialog v-if="proposed" :board :image="proposed" @close="proposed = null" @confirm="update.run" />
  </section>
</template>

<style scoped>
.size,
.action {
  flex: none;
  justify-content: flex-end;
  width: 72px;
  text-align: right;
}
</style>
