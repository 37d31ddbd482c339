<script setup lang="ts">
import { LoaderCircle } from '@lucide/vue';
import { computed } from 'vue';
import { type ShownBoard, updatePercent } from '../fleet/board-state.ts';
import { localAdvice, t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import { formatBytes, MISSING } from '../shared/format.ts';
import NoticeBar from '../shared/NoticeBar.vue';
import { useUpdates } from './update-store.ts';
import { useRollout } from '../rollouts/use-rollout.ts';

const TONES = {
  updated: 'good',
  skipped: 'info',
  'rolled-back': 'danger',
  failed: 'danger',
  halted: 'info',
  queued: 'info',
} as const;
/** Where the bar stands while no bytes are moving. */
const PERCENT_AT = {
  waiting: 0,
  comparing: 0,
  sending: 0,
  verifying: 100,
  rebooting: 100,
  watching: 100,
  confirming: 100,
  reverting: 100,
};

const props = defineProps<{ board: ShownBoard }>();
const updates = useUpdates();
const { rollout } = useRollout(() => updates.rolloutIds.get(props.board.id) ?? null);
const outcome = computed(() => rollout.value?.boards[0]);
</script>

<template>
  <section class="stack" :aria-label="t('firmware.onBoard')">
    <div class="card">
      <div class="card-row">
        <div class="grow">
          <h3 class="small muted">
            {{ t(board.status === 'online' ? 'firmware.running' : 'firmware.lastRunning') }}
          </h3>
          <p class="version">{{ board.version ?? MISSING }}</p>
        </div>
        <span v-if="board.imageSha256" class="mono muted" :title="board.imageSha256">{{
          board.imageSha256.slice(0, 12)
        }}</span>
      </div>
      <div v-if="board.update" class="card-row" role="status">
        <div class="stack grow">
          <p class="row">
            <LoaderCircle class="spin accent" />
            <strong>{{ t('firmware.updatingTo', { version: board.update.version }) }}</strong>
            <span class="muted push">{{ t(`firmware.phase.${board.update.phase}`) }}</span>
            <span v-if="board.update.phase === 'sending'" class="muted figure">
              {{
                t('firmware.sent', {
                  done: formatBytes(board.update.doneBytes),
                  total: formatBytes(board.update.totalBytes),
                })
              }}
            </span>
          </p>
          <progress
            :value="updatePercent(board) ?? PERCENT_AT[board.update.phase]"
            max="100"
            :aria-label="t('firmware.progress')"
          />
        </div>
      </div>
    </div>
    <NoticeBar v-if="outcome?.result && !board.update" :tone="TONES[outcome.result]">
      <strong>{{ t(`firmware.outcome.${outcome.result}`, { version: outcome.toVersion }) }}</strong>
      {{ localAdvice(outcome.reason ?? '') }}
    </NoticeBar>
    <ErrorNotice :error="updates.of(board.id).error" />
  </section>
</template>

<style scoped>
.card-row {
  padding: var(--space-3);
}
h3 {
  font-weight: 400;
}
.version {
  font-size: var(--text-display);
  font-weight: 600;
  line-height: 1.3;
}
</style>
