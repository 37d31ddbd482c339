<script setup lang="ts">
import { computed, shallowRef } from 'vue';
import type { UpdateResult } from '../../api/records.ts';
import { actionsFor, formatHours, type RolloutAction } from '../../api/rollouts.ts';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { localAdvice, t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import { formatDateTime } from '../shared/format.ts';
import ModalDialog from '../shared/ModalDialog.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import { useLongList } from '../shared/use-long-list.ts';
import { RESULT_LOOKS } from './results.ts';
import { useRollouts } from './rollout-store.ts';
import RolloutBar from './RolloutBar.vue';
import RolloutRow from './RolloutRow.vue';
import { useRollout } from './use-rollout.ts';
import { stateOf, timeLeft, titleOf } from './wording.ts';

const COLUMNS = ['board', 'wave', 'version', 'state', 'detail'] as const;

const props = defineProps<{ id: number }>();
const rollouts = useRollouts();
const { rollout, error, reload } = useRollout(() => props.id);

const facts = computed(() => {
  if (!rollout.value) return '';
  const { id, startedAt, startedBy, hours } = rollout.value;
  const when = formatDateTime(startedAt);
  const started = startedBy
    ? t('rollouts.startedBy', { id, when, who: startedBy })
    : t('rollouts.started', { id, when });
  return hours ? `${started} · ${t('rollouts.heldTo', { hours: formatHours(hours) })}` : started;
});
const counts = computed(() => Object.entries(rollout.value?.counts ?? {}) as [UpdateResult, number][]);

const act = useAction(async (action: RolloutAction) => {
  asking.value = null;
  rollouts.selectedId = (await call('rollouts.act', { id: props.id, action })).id;
  reload();
});
const asking = shallowRef<Exclude<RolloutAction, 'pause'> | null>(null);

function choose(action: RolloutAction): void {
  if (action === 'pause' || (action === 'resume' && rollout.value?.state === 'paused')) void act.run(action);
  else asking.value = action;
}

const drawn = useLongList('list', () => rollout.value?.boards ?? []);
</script>

<template>
  <section class="pane" :aria-label="t('rollouts.rollout')">
    <ErrorNotice :error :retry="reload" flush />
    <template v-if="rollout">
      <header class="stack">
        <div class="row">
          <h2 class="title clip">{{ titleOf(rollout) }}</h2>
          <span class="badge" :class="{ accent: rollout.working, warning: rollout.state === 'halted' }">{{
            stateOf(rollout)
          }}</span>
          <div class="row push actions">
            <button
              v-for="action in actionsFor(rollout)"
              :key="action"
              class="button"
              :aria-disabled="act.busy"
              @click="choose(action)"
            >
              {{ t(`rollouts.action.${action}`) }}
            </button>
          </div>
        </div>
        <p class="small muted">{{ facts }}</p>
        <RolloutBar :rollout />
        <p class="row counts figure" role="status">
          <span>{{ t('rollouts.boards', { count: rollout.total }) }}</span>
          <span v-for="[result, count] in counts" :key="result" :class="RESULT_LOOKS[result].tone">
            {{ t(`rollouts.count.${result}`, { count }) }}
          </span>
          <span class="muted push">{{ timeLeft(rollout.secondsLeft) }}</span>
        </p>
        <NoticeBar v-if="rollout.reason" :tone="rollout.state === 'halted' ? 'danger' : 'info'">{{
          localAdvice(rollout.reason)
        }}</NoticeBar>
        <ErrorNotice :error="act.error" />
      </header>
      <div class="scroll">
        <table>
          <thead>
            <tr class="small muted">
              <th v-for="column in COLUMNS" :key="column" :class="column">
                {{ t(`rollouts.column.${column}`) }}
              </th>
            </tr>
          </thead>
          <tbody ref="list">
            <RolloutRow v-for="board in drawn" :key="board.id" v-bind="board" />
          </tbody>
        </table>
      </div>
    </template>
    <ModalDialog
      v-if="asking"
      :heading="t(`rollouts.ask.${asking}`)"
      :description="t(`rollouts.explain.${asking}`)"
      @close="asking = null"
      @submit="asking && act.run(asking)"
    >
      <NoticeBar v-if="asking !== 'cancel'" tone="warning">{{ t('rollouts.outputs') }}</NoticeBar>
      <template #actions>
        <button class="button primary">{{ t(`rollouts.action.${asking}`) }}</button>
      </template>
    </ModalDialog>
  </section>
</template>

<style scoped>
header {
  padding: var(--space-4);
  border-bottom: var(--border);
}

.actions {
  flex: none;
}
.counts {
  gap: var(--space-4);
}
table {
  width: 100%;
  border-spacing: 0;
  table-layout: fixed;
}
th {
  position: sticky;
  top: 0;
  background: var(--surface);
  font-weight: 500;
  text-align: left;
}
th,
:deep(td) {
  padding: 5px 0 5px var(--space-4);
  border-bottom: var(--border);
  vertical-align: middle;
}
.board {
  width: 17%;
}
.version {
  width: 132px;
}
.wave {
  width: 68px;
}
.state {
  width: 140px;
}
</style>
