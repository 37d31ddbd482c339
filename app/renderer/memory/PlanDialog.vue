<script setup lang="ts" generic="Planned extends Plan">
import { computed, shallowRef } from 'vue';
import type { Plan } from '../../api/memory-records.ts';
import { useAction } from '../connection/use-action.ts';
import { useQuery } from '../connection/use-query.ts';
import { t } from '../locales/i18n.ts';
import BusyButton from '../shared/BusyButton.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import ModalDialog from '../shared/ModalDialog.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import PlanSummary from './PlanSummary.vue';

const props = defineProps<{
  heading: string;
  description: string;
  verb: string;
  /** Changes with the user's choices, and is null until they are complete. */
  choice: string | null;
  run: (dryRun: boolean) => Promise<Planned | Planned[]>;
  /** It has work to do even if no file changes. */
  always?: boolean;
}>();
const emit = defineEmits<{ close: [] }>();

const listOf = (plans: Planned | Planned[]): Planned[] => (Array.isArray(plans) ? plans : [plans]);
const { data, error } = useQuery(
  async () => ({ choice: props.choice, plans: listOf(await props.run(true)) }),
  () => props.choice,
);
// What is confirmed must be what was shown.
const preview = computed(() => (data.value?.choice === props.choice ? data.value.plans : null));
const isReady = computed(() => preview.value?.some(({ changes }) => props.always || changes.length > 0));

const done = shallowRef<Planned[] | null>(null);
const apply = useAction(async () => {
  if (isReady.value) done.value = listOf(await props.run(false));
});
const hasArrived = computed(() =>
  done.value?.every(
    ({ problem, skipped, outcomes }) =>
      !problem &&
      skipped.length === 0 &&
      outcomes.every(({ state }) => state === 'written' || state === 'merged'),
  ),
);
</script>

<template>
  <ModalDialog :heading :description @close="emit('close')" @submit="apply.run()">
    <template v-if="done">
      <NoticeBar v-if="hasArrived" tone="good">{{ t('plan.done') }}</NoticeBar>
      <PlanSummary :plans="done" />
      <slot name="after" :plans="done" />
    </template>
    <template v-else>
      <slot :plans="preview" />
      <PlanSummary v-if="preview" :plans="preview" />
      <ErrorNotice :error="error ?? apply.error" />
    </template>
    <template v-if="!done" #actions>
      <BusyButton class="primary" :busy="apply.busy" :disabled="!isReady">
        {{ verb }}
      </BusyButton>
    </template>
  </ModalDialog>
</template>
