<script setup lang="ts">
import { FileUp, FolderOpen } from '@lucide/vue';
import { useFileDialog } from '@vueuse/core';
import { ref } from 'vue';
import { filesToFlash } from '../../api/build-folder.ts';
import { FleetError } from '../../api/errors.ts';
import type { FlashSource } from '../../api/flashing.ts';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useQuery } from '../connection/use-query.ts';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import { readUpload } from '../shared/upload.ts';

const PICKED = 'picked';

const emit = defineEmits<{ choose: [source: FlashSource | null] }>();
const { data: library } = useQuery(() => call('updates.library', {}));
const choice = ref('');
const pickedName = ref('');

const pick = useAction(async (picked: File[]) => {
  emit('choose', null);
  choice.value = pickedName.value = '';
  const [folder = ''] = picked[0]?.webkitRelativePath.split('/') ?? [];
  const byPath = new Map(
    picked.map((file) => [file.webkitRelativePath.slice(folder.length + 1) || file.name, file]),
  );
  const read = async (path: string): Promise<string> => {
    const file = byPath.get(path);
    if (!file) throw new FleetError('not-found', t('flash.lacks', { path }));
    return readUpload(file);
  };
  const all = [...byPath.keys()];
  const paths = folder
    ? await filesToFlash(
        all.filter((path) => !path.includes('/')),
        read,
      )
    : all;
  emit('choose', { files: await Promise.all(paths.map(async (name) => ({ name, data: await read(name) }))) });
  pickedName.value = folder || paths.join(', ');
  choice.value = PICKED;
});

const dialog = useFileDialog({ reset: true });
dialog.onChange((files) => files?.length && pick.run([...files]));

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
    <button type="button" class="button" @click="dialog.open({ directory: true })">
      <FolderOpen />{{ t('flash.folder') }}
    </button>
    <button type="button" class="button" @click="dialog.open({ directory: false })">
      <FileUp />{{ t('flash.files') }}
    </button>
  </div>
  <ErrorNotice :error="pick.error" />
</template>
