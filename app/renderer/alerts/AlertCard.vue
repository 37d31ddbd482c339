<script setup lang="ts">
import { Bug, CircleCheck, HardDrive, MemoryStick, TrendingDown, WifiOff } from '@lucide/vue';
import { computed, shallowRef } from 'vue';
import { alertDetail, alertTitle } from '../../api/alert-text.ts';
import type { Alert, AlertedBoard } from '../../api/telemetry-records.ts';
import { locale, t } from '../locales/i18n.ts';
import { useLogFocus } from '../logs/log-focus.ts';
import { now } from '../shared/clock.ts';
import { formatMoment } from '../shared/format.ts';
import { useApp } from '../shell/app-store.ts';

const ICONS = {
  offline: WifiOff,
  'crash-loop': Bug,
  'low-heap': MemoryStick,
  'full-flash': HardDrive,
  leak: TrendingDown,
};
const FIRST_SHOWN = 5;
const MORE_SHOWN = 100;

const props = defineProps<{ alert: Alert }>();
const emit = defineEmits<{ dismiss: [] }>();

const app = useApp();
const logFocus = useLogFocus();
const shown = shallowRef(FIRST_SHOWN);
const when = computed(() => {
  const { at, endedAt } = props.alert;
  const from = formatMoment(at);
  return endedAt === null
    ? t('alerts.since', { from })
    : t('alerts.over', { from, to: formatMoment(endedAt) });
});

function explain({ boardId, at }: AlertedBoard): void {
  const { kind } = props.alert;
  if (kind === 'crash-loop') app.page = 'crashes';
  else if (kind === 'offline') logFocus.show(boardId, at);
  else app.showBoard(boardId, kind === 'full-flash' ? 'memory' : 'heap');
}
</script>

<template>
  <article class="card">
    <header class="card-row">
      <component
        :is="ICONS[alert.kind]"
        :class="alert.endedAt === null && !alert.dismissed ? 'lasting' : 'muted'"
      />
      <h4 class="clip">{{ alertTitle(alert, locale()) }}</h4>
      <span class="small muted figure grow when">{{ when }}</span>
      <button
        v-if="alert.endedAt === null && !alert.dismissed"
        class="button compact"
        @click="emit('dismiss')"
      >
        {{ t('common.dismiss') }}
      </button>
    </header>
    <div v-for="board in alert.boards.slice(0, shown)" :key="board.boardId" class="card-row board">
      <span class="clip name">{{ board.name }}</span>
      <span class="muted grow">{{ alertDetail(board, locale(), now) }}</span>
      <span v-if="board.endedAt !== null" class="badge"><CircleCheck />{{ t('alerts.ended') }}</span>
      <button class="button quiet compact" @click="explain(board)">
        {{ t(`alerts.explain.${alert.kind}`) }}
      </button>
    </div>
    <div v-if="alert.boards.length > shown" class="card-row board">
      <button class="button compact" @click="shown += MORE_SHOWN">
        {{ t('alerts.more', { count: alert.boards.length - shown }) }}
      </button>
    </div>
  </article>
</template>

<style scoped>
.lasting {
  color: var(--danger);
}
.when {
  flex: 1 0 auto;
}
.board {
  min-height: 32px;
  padding-block: var(--space-1);
  padding-left: 40px;
}
.name {
  flex: 0 1 160px;
}
</style>
