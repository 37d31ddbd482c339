<script setup lang="ts">
import { computed } from 'vue';
import { whyUnavailable } from '../board/availability.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import NoticeBar from '../shared/NoticeBar.vue';
import LogView from './LogView.vue';

const props = defineProps<{ board: ShownBoard }>();
const unavailable = computed(() => whyUnavailable(props.board, 'logs'));
</script>

<template>
  <LogView :board-id="board.id">
    <NoticeBar v-if="unavailable" flush>{{ unavailable }} {{ t('unavailable.showingStored') }}</NoticeBar>
  </LogView>
</template>
