<script setup lang="ts">
import { Bell, Inbox, MessageSquare } from '@lucide/vue';
import { computed } from 'vue';
import { alertTitle } from '../../api/alert-text.ts';
import { useAlerts } from '../alerts/alerts-store.ts';
import { useUnread } from '../chat/unread-store.ts';
import { locale, t } from '../locales/i18n.ts';
import { MISSING } from '../shared/format.ts';
import { describeActivity } from './activity.ts';
import { canPair, type ShownBoard } from './board-state.ts';
import BoardStatus from './BoardStatus.vue';
import type { Column } from './columns.ts';
import HeapSparkline from './HeapSparkline.vue';
import { useList } from './list-store.ts';
import PairButton from './PairButton.vue';
import SignalStrength from './SignalStrength.vue';
import { describeProblem } from './status-view.ts';

const props = defineProps<{ board: ShownBoard; columns: Column[]; narrow: boolean }>();
const list = useList();
const unread = useUnread();
const alerts = useAlerts();
const alert = computed(() => alerts.byBoard.get(props.board.id));
const vitals = computed(() => (props.board.status === 'online' ? list.vitals[props.board.id] : undefined));
</script>

<template>
  <div role="gridcell" class="row">
    <input
      type="checkbox"
      tabindex="-1"
      :disabled="!board.adopted"
      :checked="list.ticked.has(board.id)"
      :aria-label="t('fleet.tick', { name: board.name })"
      @click.stop="list.toggle(board.id, $event.shiftKey)"
    />
    <span class="clip name" :title="board.name">{{ board.name }}</span>
    <span v-if="unread.boardIds.has(board.id)" class="row unread" role="img" :title="t('chat.hasUnread')"
      ><MessageSquare
    /></span>
    <span v-if="board.virtual" class="badge virtual">{{ t('fleet.virtual') }}</span>
    <span v-if="alert" class="badge warning" role="img" :title="alertTitle(alert, locale())"><Bell /></span>
    <span
      v-if="board.inboxSize > 0"
      class="badge warning"
      role="img"
      :title="t('inbox.waiting', { count: board.inboxSize })"
    >
      <Inbox />{{ board.inboxSize }}
    </span>
    <span v-if="!narrow && board.tags.length > 0" class="tags" :title="board.tags.join(', ')">
      <span v-for="tag in board.tags" :key="tag" class="badge">{{ tag }}</span>
    </span>
  </div>
  <div role="gridcell" class="row">
    <BoardStatus :board :class="{ aligned: !narrow }" />
    <PairButton v-if="canPair(board) && !narrow" :board class="compact" />
  </div>
  <div v-if="columns.includes('heap')" role="gridcell" class="row" :title="t('fleet.heapHelp')">
    <HeapSparkline v-if="vitals" :vitals /><span v-else class="muted">{{ MISSING }}</span>
  </div>
  <div v-if="columns.includes('signal')" role="gridcell">
    <SignalStrength v-if="vitals?.rssi" :rssi="vitals.rssi" /><span v-else class="muted">{{ MISSING }}</span>
  </div>
  <div v-if="columns.includes('version')" role="gridcell" class="clip mono">
    {{ board.version ?? MISSING }}
  </div>
  <div v-if="columns.includes('address')" role="gridcell" class="clip mono muted">
    {{ board.address ?? board.port ?? MISSING }}
  </div>
  <div v-if="columns.includes('id')" role="gridcell" class="clip mono muted">{{ board.id }}</div>
  <div v-if="columns.includes('activity')" role="gridcell" class="clip muted" :title="describeProblem(board)">
    {{ describeProblem(board) ?? describeActivity(board) ?? MISSING }}
  </div>
</template>

<style scoped>
.aligned {
  min-width: 88px;
}
.unread {
  flex: none;
  color: var(--series-2);

  .lucide {
    width: 11px;
    height: 11px;
    fill: currentcolor;
  }
}
.name {
  font-weight: 500;
}
/* Tags get the room that the name leaves; those that do not fit wrap out of sight. */
.tags {
  display: flex;
  flex: 1 1 0;
  flex-wrap: wrap;
  gap: var(--space-1);
  height: 18px;
  overflow: hidden;
}
</style>
