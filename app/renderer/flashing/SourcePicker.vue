<script setup lang="ts">
import { FileUp, FolderOpen } from '@lucide/vue';
import { useFileDialog } from '@vueuse/core';
import { ref } from 'vue';
import { filesToFlash } from '../../api/build-folder.ts';
import type { FlashSource } from '../../api/flashing.ts';
import { useAction } from '../connection/use-action.ts';
import { useLibrary } from '../firmware/library.ts';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import { useFolderDialog } from '../shared/folder.ts';
import { readUpload } from '../shared/upload.ts';

const PICKED = 'picked';

const emit = defineEmits<{ choose: [source: FlashSource | null] }>();
const { data: library, error } = useLibrary();
const choice = ref('');
const pickedName = ref('');

const pick = useAction(async (name: string, readFiles: () => Promise<{ name: string; data: string }[]>) => {
  emit('choose', null);
  choice.value = pickedName.value = '';
  emit('choose', { files: await readFiles() });
  pickedName.value = name;
  choice.value = PICKED;
});

const pickFolder = useFolderDialog(({ name, files, read }) =>
  pick.run(name, async () => {
    const atTop = [...files.keys()].filter((path) => !path.includes('/'));
    const paths = await filesToFlash(atTop, read);
    return Promise.all(paths.map(async (path) => ({ name: path, data: await read(path) })));
  }),
);

const fileDialog = useFileDialog({ reset: true });
fileDialog.onChange((picked) => {
  const files = [...(picked ?? [])];
  if (files.length === 0) return;
  void pick.run(files.map(({ name }) => name).join(', '), () =>
    Promise.all(files.map(async (file) => ({ name: file.name, data: await readUpload(file) }))),
  );
});

function chooseFromLibrary(): void {
  pickedName.value = '';
  emit('choose', { sha256: choice.value });
}
</script>

<template>
  <div class="row">
    <select
      v-model="choice"
      class="field grow clip"
      :aria-label="t('flash.firmware')"
      @change="chooseFromLibrary"
    >
      <option value="" disabled>{{ t('flash.chooseFirmware') }}</option>
      <option v-if="pickedName" :value="PICKED">{{ pickedName }}</option>
      <option
        v-for="image in library?.filter(({ hasBootloader }) => hasBootloader)"
        :key="image.sha256"
        :value="image.sha256"
      >
        {{ image.version }}
      </option>
    </select>
    <button type="button" class="button" @click="pickFolder"><FolderOpen />{{ t('flash.folder') }}</button>
    <button type="button" class="button" @click="fileDialog.open()"><FileUp />{{ t('flash.files') }}</button>
  </div>
  <ErrorNotice :error="pick.error ?? error" />
</template>
