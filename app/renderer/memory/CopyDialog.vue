<script setup lang="ts">
import { shallowRef } from 'vue';
import { call } from '../connection/engine.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import BoardSelect from '../fleet/BoardSelect.vue';
import PlanDialog from './PlanDialog.vue';

defineProps<{ board: ShownBoard }>();
const emit = defineEmits<{ close: [] }>();
const toId = shallowRef('');
const conversations = shallowRef(false);
</script>

<template>
  <PlanDialog
    :heading="t('memory.copy.heading')"
    :description="t('memory.copy.help')"
    :verb="t('memory.copy.verb')"
    :choice="toId ? `${toId} ${conversations}` : null"
    :run="(dryRun) => call('memory.copy', { fromId: board.id, toId, conversations, dryRun })"
    @close="emit('close')"
  >
    <BoardSelect v-model="toId" :label="t('memory.copy.to')" :except="board.id" />
    <label class="row"
      ><input v-model="conversations" type="checkbox" />{{ t('memory.copy.conversations') }}</label
    >
  </PlanDialog>
</template>
