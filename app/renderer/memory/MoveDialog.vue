<script setup lang="ts">
import { reactive, shallowRef } from 'vue';
import type { MovePlan } from '../../api/memory-records.ts';
import { call } from '../connection/engine.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import NoticeBar from '../shared/NoticeBar.vue';
import BoardSelect from '../fleet/BoardSelect.vue';
import PlanDialog from './PlanDialog.vue';

const props = defineProps<{ board: ShownBoard }>();
const emit = defineEmits<{ close: [] }>();
const { id: fromId, name } = props.board;
const toId = shallowRef('');
const secrets = reactive<Record<string, string>>({});

const move = (dryRun: boolean): Promise<MovePlan> =>
  call('memory.move', { fromId, toId: toId.value, secrets: dryRun ? {} : secrets, dryRun });
</script>

<template>
  <PlanDialog
    :heading="t('memory.move.heading')"
    :description="t('memory.move.help', { name })"
    :verb="t('memory.move.verb')"
    :choice="toId || null"
    :run="move"
    always
    @close="emit('close')"
  >
    <template #default="{ plans }">
      <BoardSelect v-model="toId" :label="t('memory.move.to')" :except="fromId" />
      <NoticeBar v-if="plans?.[0]?.settingsKnown === false" tone="warning">{{
        t('memory.move.noSettings')
      }}</NoticeBar>
      <template v-if="plans?.[0]?.missingSecrets.length">
        <p class="muted">{{ t('memory.move.secrets') }}</p>
        <label v-for="key in plans[0].missingSecrets" :key="key" class="row">
          <span class="mono key">{{ key }}</span>
          <input v-model="secrets[key]" class="field grow" type="password" autocomplete="off" />
        </label>
      </template>
    </template>
    <template #after="{ plans }">
      <NoticeBar v-if="plans[0]?.missingSecrets.length" tone="warning">
        {{ t('memory.move.stillMissing', { keys: plans[0].missingSecrets.join(', ') }) }}
      </NoticeBar>
      <NoticeBar v-if="board.status === 'online'" tone="warning">{{ t('memory.move.switchOff') }}</NoticeBar>
    </template>
  </PlanDialog>
</template>

<style scoped>
.key {
  width: 130px;
}
</style>
