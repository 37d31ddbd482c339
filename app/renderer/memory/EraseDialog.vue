<script setup lang="ts">
import SetAsideNotice from '../app-data/SetAsideNotice.vue';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import BusyButton from '../shared/BusyButton.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import ModalDialog from '../shared/ModalDialog.vue';

const props = defineProps<{ board: ShownBoard }>();
const emit = defineEmits<{ close: [] }>();
const erase = useAction(async () => {
  await call('memory.erase', { boardId: props.board.id });
  emit('close');
});
</script>

<template>
  <ModalDialog
    :heading="t('memory.erase.heading')"
    :description="t('memory.erase.help', { name: board.name })"
    @close="emit('close')"
    @submit="erase.run()"
  >
    <p class="muted">{{ t('memory.erase.boardKeeps') }}</p>
    <SetAsideNotice />
    <ErrorNotice :error="erase.error" />
    <template #actions>
      <BusyButton class="destructive" :busy="erase.busy">
        {{ t('memory.erase.verb') }}
      </BusyButton>
    </template>
  </ModalDialog>
</template>
