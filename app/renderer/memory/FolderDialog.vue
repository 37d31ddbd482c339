<script setup lang="ts">
import { FolderUp } from '@lucide/vue';
import { shallowRef } from 'vue';
import { FleetError } from '../../api/errors.ts';
import { MAX_FOLDER_FILES, MAX_UPLOAD_BYTES } from '../../api/limits.ts';
import type { PlainFile } from '../../api/memory.ts';
import { isClutter } from '../../api/plain-folder.ts';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import { useFolderDialog, type PickedFolder } from '../shared/folder.ts';
import PlanDialog from './PlanDialog.vue';

defineProps<{ board: ShownBoard }>();
const emit = defineEmits<{ close: [] }>();
const files = shallowRef<PlainFile[]>([]);
const choice = shallowRef<string | null>(null);

const read = useAction(async (folder: PickedFolder) => {
  choice.value = null;
  const wanted = [...folder.files].filter(([name]) => !isClutter(name));
  if (
    wanted.length > MAX_FOLDER_FILES ||
    wanted.reduce((sum, [, { size }]) => sum + size, 0) > MAX_UPLOAD_BYTES
  ) {
    throw new FleetError('storage-full', t('memory.import.tooLarge'));
  }
  files.value = await Promise.all(wanted.map(async ([name]) => ({ name, data: await folder.read(name) })));
  choice.value = String(performance.now());
});
const pickFolder = useFolderDialog(read.run);
</script>

<template>
  <PlanDialog
    :heading="t('memory.import.heading')"
    :description="t('memory.import.help')"
    :verb="t('memory.import.verb')"
    :choice
    :run="(dryRun) => call('memory.import', { boardId: board.id, files, dryRun })"
    @close="emit('close')"
  >
    <button type="button" class="button" :aria-disabled="read.busy" @click="pickFolder">
      <FolderUp />{{ t('memory.import.choose') }}
    </button>
    <ErrorNotice :error="read.error" />
  </PlanDialog>
</template>
