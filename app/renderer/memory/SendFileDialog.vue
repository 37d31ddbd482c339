<script setup lang="ts">
import { ref } from 'vue';
import type { Plan } from '../../api/memory-records.ts';
import { call } from '../connection/engine.ts';
import { useQuery } from '../connection/use-query.ts';
import { useFleet } from '../fleet/fleet-store.ts';
import { t } from '../locales/i18n.ts';
import BoardChoices from '../fleet/BoardChoices.vue';
import CopyState from './CopyState.vue';
import PlanDialog from './PlanDialog.vue';

const props = defineProps<{
  path: string;
  sha256: string;
  read: () => Promise<{ data: string }>;
  except?: string;
}>();
const emit = defineEmits<{ close: [] }>();
const fleet = useFleet();
const boardIds = ref<string[]>([]);
const { data: copies } = useQuery(() => call('files.compare', { path: props.path }));

async function send(dryRun: boolean): Promise<Plan[]> {
  const { data } = await props.read();
  return call('files.send', { boardIds: boardIds.value, path: props.path, data, dryRun });
}
</script>

<template>
  <PlanDialog
    :heading="t('memory.send')"
    :description="t('memory.sendHelp', { path })"
    :verb="t('plan.send')"
    :choice="boardIds.join() || null"
    :run="send"
    @close="emit('close')"
  >
    <BoardChoices
      v-slot="{ board }"
      v-model="boardIds"
      :boards="fleet.besides(except)"
      :when-none="t('plan.noOthers')"
    >
      <CopyState v-if="copies" :copy="copies.find((copy) => copy.boardId === board.id)" :sha256 />
    </BoardChoices>
  </PlanDialog>
</template>
