<script setup lang="ts">
import { ref } from 'vue';
import { call } from '../connection/engine.ts';
import { useFleet } from '../fleet/fleet-store.ts';
import { t } from '../locales/i18n.ts';
import BoardChoices from '../fleet/BoardChoices.vue';
import PlanDialog from '../memory/PlanDialog.vue';

defineProps<{ fromId: string }>();
const emit = defineEmits<{ close: [] }>();
const fleet = useFleet();
const boardIds = ref<string[]>([]);
const heartbeat = ref(false);
</script>

<template>
  <PlanDialog
    :heading="t('memory.send')"
    :description="t('schedule.sendHelp')"
    :verb="t('plan.send')"
    :choice="boardIds.length > 0 ? `${heartbeat} ${boardIds.join()}` : null"
    :run="(dryRun) => call('schedule.send', { fromId, boardIds, heartbeat, dryRun })"
    @close="emit('close')"
  >
    <BoardChoices v-model="boardIds" :boards="fleet.besides(fromId)" :when-none="t('plan.noOthers')" />
    <label class="row"><input v-model="heartbeat" type="checkbox" />{{ t('schedule.sendHeartbeat') }}</label>
  </PlanDialog>
</template>
