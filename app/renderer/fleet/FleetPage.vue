<script setup lang="ts">
import { clamp, useLocalStorage } from '@vueuse/core';
import { defineAsyncComponent } from 'vue';
import FirstRun from '../discovery/FirstRun.vue';
import { t } from '../locales/i18n.ts';
import LoadingState from '../shared/LoadingState.vue';
import PaneDivider from '../shared/PaneDivider.vue';
import { useFleet } from './fleet-store.ts';
import FleetPane from './FleetPane.vue';

const BoardPane = defineAsyncComponent(() => import('../board/BoardPane.vue'));

const fleet = useFleet();
const listWidth = useLocalStorage('listWidth', clamp(Math.round(window.innerWidth * 0.27), 300, 400));
</script>

<template>
  <template v-if="fleet.boards.length > 0">
    <FleetPane :style="fleet.selected && { flex: 'none', width: `min(${listWidth}px, 100% - 520px)` }" />
    <template v-if="fleet.selected">
      <PaneDivider v-model="listWidth" :min="240" :max="720" :aria-label="t('fleet.resize')" />
      <BoardPane :key="fleet.selected.id" :board="fleet.selected" />
    </template>
  </template>
  <FirstRun v-else-if="fleet.isLoaded" />
  <LoadingState v-else-if="!fleet.error" />
</template>
