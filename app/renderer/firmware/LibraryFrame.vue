<script setup lang="ts">
import { FolderOpen } from '@lucide/vue';
import { shallowRef } from 'vue';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import FileButton from '../shared/FileButton.vue';
import { droppedFolder, useFolderDialog, type Folder } from '../shared/folder.ts';
import { readUpload } from '../shared/upload.ts';
import { addBuild } from './library.ts';

const pickedName = shallowRef('');
const add = useAction(async (name: string, upload: () => Promise<unknown>) => {
  pickedName.value = name;
  await upload();
});

function addImage(file: File): void {
  void add.run(file.name, async () => call('updates.addImage', { data: await readUpload(file) }));
}

function addFolder(folder: Folder): void {
  void add.run(folder.name, () => addBuild(folder));
}
const pickFolder = useFolderDialog(addFolder);

const isOver = shallowRef(false);
function onDrop({ dataTransfer }: DragEvent): void {
  isOver.value = false;
  const entry = dataTransfer?.items[0]?.webkitGetAsEntry();
  if (entry?.isDirectory) addFolder(droppedFolder(entry as FileSystemDirectoryEntry));
  else if (dataTransfer?.files[0]) addImage(dataTransfer.files[0]);
}
</script>

<template>
  <section
    class="stack"
    :class="{ over: isOver }"
    :aria-label="t('firmware.library')"
    @dragover.prevent="isOver = true"
    @dragleave="isOver = false"
    @drop.prevent="onDrop"
  >
    <div class="row">
      <h3 class="grow">{{ t('firmware.library') }}</h3>
      <button class="button" :aria-disabled="add.busy" @click="pickFolder">
        <FolderOpen />{{ t('rollouts.library.addFolder') }}
      </button>
      <FileButton :busy="add.busy" @pick="addImage">{{ t('firmware.add') }}</FileButton>
    </div>
    <ErrorNotice :error="add.error" :lead="t('firmware.refused', { name: pickedName })" />
    <slot />
  </section>
</template>

<style scoped>
.over {
  border-radius: var(--radius);
  outline: 2px dashed var(--accent);
  outline-offset: 6px;
}
</style>
