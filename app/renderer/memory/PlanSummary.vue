<script setup lang="ts">
import { computed } from 'vue';
import type { Plan } from '../../api/memory-records.ts';
import { useFleet } from '../fleet/fleet-store.ts';
import { t } from '../locales/i18n.ts';
import NoticeBar from '../shared/NoticeBar.vue';

const TONES = { add: 'good', replace: 'muted', remove: 'danger' };

const props = defineProps<{ plans: Plan[] }>();
const { nameOf } = useFleet();

const sum = (count: (plan: Plan) => number): number =>
  props.plans.reduce((total, plan) => total + count(plan), 0);
const changes = computed(() =>
  props.plans.flatMap(({ boardId, changes: own }) => own.map((change) => ({ boardId, ...change }))),
);
const paused = computed(() => sum((plan) => plan.pausedJobs));
const turns = computed(() => Math.ceil(sum((plan) => plan.turnsPerDay ?? 0)));
const queued = computed(() =>
  sum(({ outcomes }) => outcomes.filter(({ state }) => state === 'queued').length),
);
const problems = computed(() => [
  ...props.plans.flatMap(({ problem }) => problem ?? []),
  ...props.plans.flatMap(({ boardId, skipped, outcomes }) =>
    [...skipped, ...outcomes.map(({ path, problem }) => ({ path, reason: problem }))].flatMap(
      ({ path, reason }) => (reason ? `${nameOf(boardId)}, ${path}: ${reason}` : []),
    ),
  ),
]);
</script>

<template>
  <ul v-if="changes.length > 0" class="card changes" tabindex="0" :aria-label="t('plan.changes')">
    <li v-for="{ boardId, path, action } in changes" :key="boardId + path" class="row">
      <span class="small action" :class="TONES[action]">{{ t(`plan.action.${action}`) }}</span>
      <span class="mono clip grow">{{ path }}</span>
      <span v-if="plans.length > 1" class="muted clip">{{ nameOf(boardId) }}</span>
    </li>
  </ul>
  <p v-else class="muted">{{ t('plan.nothing') }}</p>
  <NoticeBar v-if="paused > 0">{{ t('plan.paused', { count: paused }) }}</NoticeBar>
  <NoticeBar v-if="turns > 0" tone="warning">{{ t('plan.turns', { count: turns }) }}</NoticeBar>
  <NoticeBar v-if="queued > 0">{{ t('plan.queued', { count: queued }) }}</NoticeBar>
  <NoticeBar v-for="problem in problems" :key="problem" tone="warning">{{ problem }}</NoticeBar>
</template>

<style scoped>
.changes {
  max-height: 160px;
  padding: var(--space-2) var(--space-3);
  overflow-y: auto;
}
.action {
  flex: none;
  width: 56px;
}
</style>
