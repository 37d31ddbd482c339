<script setup lang="ts">
import { FolderOpen } from '@lucide/vue';
import { useFileDialog } from '@vueuse/core';
import { shallowRef } from 'vue';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import FileButton from '../shared/FileButton.vue';
import { readUpload } from '../shared/upload.ts';
import { buildFromFiles, droppedBuild } from './pick-build.ts';

const pickedName = shallowRef('');
const add = useAction(async (name: string, upload: () => Promise<unknown>) => {
  pickedName.value = name;
  await upload();
});

function addImage(file: File): void {
  void add.run(file.name, async () => call('updates.addImage', { data: await readUpload(file) }));
}

const folderDialog = useFileDialog({ directory: true, reset: true });
folderDialog.onChange((files) => {
  const name = files?.[0]?.webkitRelativePath.split('/')[0];
  if (name) void add.run(name, async () => call('updates.addBuild', { build: await buildFromFiles(files) }));
});

const isOver = shallowRef(false);
function onDrop({ dataTransfer }: DragEvent): void {
  isOver.value = false;
  const entry = dataTransfer?.items[0]?.webkitGetAsEntry();
  if (entry?.isDirectory) {
    const folder = entry as FileSystemDirectoryEntry;
    void add.run(folder.name, async () => call('updates.addBuild', { build: await droppedBuild(folder) }));
  } else if (dataTransfer?.files[0]) addImage(dataTransfer.files[0]);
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
      <button class="button" :disabled="add.busy" @click="folderDialog.open()">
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
