<script setup lang="ts">
import { zipSync } from 'fflate';
import { shallowRef } from 'vue';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import BusyButton from '../shared/BusyButton.vue';
import { download } from '../shared/download.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import ModalDialog from '../shared/ModalDialog.vue';

const props = defineProps<{ board: Pick<ShownBoard, 'id' | 'name'> }>();
const emit = defineEmits<{ close: [] }>();
const wholeConversations = shallowRef(false);

const save = useAction(async () => {
  const { id: boardId, name } = props.board;
  const files = await call('memory.export', { boardId, wholeConversations: wholeConversations.value });
  const zip = zipSync(
    Object.fromEntries(files.map((file) => [`${boardId}/${file.name}`, Uint8Array.fromBase64(file.data)])),
  );
  download(`${name}.zip`, new Uint8Array(zip), 'application/zip');
  emit('close');
});
</script>

<template>
  <ModalDialog
    :heading="t('memory.export.heading')"
    :description="t('memory.export.help')"
    @close="emit('close')"
    @submit="save.run()"
  >
    <label class="row"
      ><input v-model="wholeConversations" type="checkbox" />{{ t('memory.export.whole') }}</label
    >
    <ErrorNotice :error="save.error" />
    <template #actions>
      <BusyButton class="primary" :busy="save.busy">{{ t('memory.export.verb') }}</BusyButton>
    </template>
  </ModalDialog>
</template>
