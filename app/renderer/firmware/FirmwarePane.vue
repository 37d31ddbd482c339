<script setup lang="ts">
import { computed, shallowRef } from 'vue';
import type { FirmwareImage } from '../../api/records.ts';
import { whyUnavailable } from '../board/availability.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import NoticeBar from '../shared/NoticeBar.vue';
import { useApp } from '../shell/app-store.ts';
import ImageLibrary from './ImageLibrary.vue';
import RunningFirmware from './RunningFirmware.vue';
import { useUpdates } from './update-store.ts';
import UpdateDialog from './UpdateDialog.vue';
import UpdateHistory from './UpdateHistory.vue';

const props = defineProps<{ board: ShownBoard }>();

const app = useApp();
const update = useUpdates().of(props.board.id);
const unavailable = computed(() => whyUnavailable(props.board, 'update'));
const isUpdating = computed(() => update.busy || props.board.update !== null);
const proposed = shallowRef<FirmwareImage | null>(null);
</script>

<template>
  <div class="scroll">
    <div class="page">
      <RunningFirmware :board />
      <ImageLibrary>
        <template #notice>
          <NoticeBar v-if="board.kind === 'stock'">
            {{ t('stock.updatesByUsb') }}
            <template #actions>
              <button class="button compact" @click="app.dialog = 'flash'">{{ t('stock.move') }}</button>
            </template>
          </NoticeBar>
          <NoticeBar v-else-if="unavailable && !isUpdating">{{ unavailable }}</NoticeBar>
        </template>
        <template #action="{ image }">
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
        </template>
      </ImageLibrary>
      <UpdateHistory :board />
    </div>
    <UpdateDialog v-if="proposed" :board :image="proposed" @close="proposed = null" @confirm="update.run" />
  </div>
</template>
