<script setup lang="ts">
import { RefreshCw } from '@lucide/vue';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { canPair, type ShownBoard } from '../fleet/board-state.ts';
import PairButton from '../fleet/PairButton.vue';
import { describeProblem } from '../fleet/status-view.ts';
import { t } from '../locales/i18n.ts';
import BusyButton from '../shared/BusyButton.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import NoticeBar from '../shared/NoticeBar.vue';

const props = defineProps<{ board: ShownBoard }>();
const sync = useAction(() => call('files.sync', { boardId: props.board.id }));
</script>

<template>
  <NoticeBar v-if="(board.problem && !board.update) || canPair(board)" tone="warning" flush>
    <strong v-if="board.problem" class="lead">{{ t(`fleet.problem.${board.problem.code}`) }}</strong>
    {{ describeProblem(board) ?? t('pairing.help') }}
    <template v-if="canPair(board)" #actions><PairButton :board class="compact" /></template>
    <template v-else-if="board.problem?.code === 'sync-paused'" #actions>
      <BusyButton class="compact" :busy="sync.busy" :icon="RefreshCw" @click="sync.run()">
        {{ t('memory.sync') }}
      </BusyButton>
    </template>
  </NoticeBar>
  <ErrorNotice :error="sync.error" :lead="t('memory.syncFailed')" flush />
</template>

<style scoped>
.lead {
  margin-right: var(--space-1);
}
</style>
