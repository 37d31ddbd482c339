<script setup lang="ts">
import { Inbox } from '@lucide/vue';
import { t } from '../locales/i18n.ts';
import { MISSING } from '../shared/format.ts';
import { describeActivity } from './activity.ts';
import { canPair, type ShownBoard } from './board-state.ts';
import BoardStatus from './BoardStatus.vue';
import PairButton from './PairButton.vue';

defineProps<{ board: ShownBoard; narrow: boolean }>();
</script>

<template>
  <div role="gridcell" class="row">
    <span class="clip name" :title="board.name">{{ board.name }}</span>
    <span v-if="board.virtual" class="badge virtual">{{ t('fleet.virtual') }}</span>
    <span
      v-if="board.inboxSize > 0"
      class="badge warning"
      role="img"
      :title="t('inbox.waiting', { count: board.inboxSize })"
    >
      <Inbox />{{ board.inboxSize }}
    </span>
  </div>
  <div role="gridcell" class="row">
    <BoardStatus :board :class="{ aligned: !narrow }" />
    <PairButton v-if="canPair(board) && !narrow" :board class="compact" />
  </div>
  <template v-if="!narrow">
    <div role="gridcell" class="clip mono">{{ board.version ?? MISSING }}</div>
    <div role="gridcell" class="clip mono muted">{{ board.address ?? board.port ?? MISSING }}</div>
    <div role="gridcell" class="clip mono muted">{{ board.id }}</div>
    <div role="gridcell" class="clip muted" :title="board.problem?.message">
      {{ board.problem?.message ?? describeActivity(board) ?? MISSING }}
    </div>
  </template>
</template>

<style scoped>
.aligned {
  min-width: 100px;
}
.name {
  font-weight: 500;
}
</style>
