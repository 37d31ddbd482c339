<script setup lang="ts">
import type { FirmwareImage } from '../../api/records.ts';
import { useFleet } from '../fleet/fleet-store.ts';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import { formatBytes, formatMoment } from '../shared/format.ts';
import LibraryFrame from './LibraryFrame.vue';
import { useLibrary } from './library.ts';

const MOST_NAMED = 3;

defineSlots<{ notice?: () => unknown; action: (props: { image: FirmwareImage }) => unknown }>();

const fleet = useFleet();
const { data: images, error, reload } = useLibrary();

function namesRunning({ sha256 }: FirmwareImage): string[] {
  return fleet.boards.filter((board) => board.imageSha256 === sha256).map(({ name }) => name);
}

function describeUse(image: FirmwareImage): string {
  const names = namesRunning(image);
  if (names.length === 0 || names.length > MOST_NAMED)
    return t('rollouts.library.runsOnCount', { count: names.length });
  return t('rollouts.library.runsOn', { names: names.join(', ') });
}
</script>

<template>
  <LibraryFrame>
    <ErrorNotice :error :retry="reload" />
    <slot name="notice" />
    <ul v-if="images" class="card">
      <li v-for="image in images" :key="image.sha256" class="card-row">
        <div class="grow">
          <p class="row names">
            <strong class="mono clip">{{ image.version }}</strong>
            <span v-if="image.virtualOnly" class="badge virtual">{{ t('firmware.virtualOnly') }}</span>
            <span v-if="image.hasBootloader" class="badge">{{ t('rollouts.library.wholeBuild') }}</span>
          </p>
          <p class="small muted clip" :title="namesRunning(image).join(', ')">{{ describeUse(image) }}</p>
        </div>
        <span class="small muted figure" :title="t('firmware.added', { when: formatMoment(image.addedAt) })">
          {{ image.chip }} · {{ formatBytes(image.size) }}
        </span>
        <span class="mono muted figure hash" :title="image.sha256">{{ image.sha256.slice(0, 12) }}</span>
        <span class="row action"><slot name="action" :image /></span>
      </li>
      <li v-if="images.length === 0" class="card-row muted">{{ t('firmware.noImages') }}</li>
    </ul>
  </LibraryFrame>
</template>

<style scoped>
ul {
  container-type: inline-size;
}
.names {
  flex-wrap: wrap;
  row-gap: 0;
}
@container (width < 560px) {
  .hash {
    display: none;
  }
}
.action {
  flex: none;
  justify-content: flex-end;
  min-width: 72px;
}
</style>
