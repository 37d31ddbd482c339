<script setup lang="ts">
import { FolderOpen } from '@lucide/vue';
import { useFileDialog } from '@vueuse/core';
import { computed } from 'vue';
import { call, useEvent } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useQuery } from '../connection/use-query.ts';
import { buildFromFiles } from '../firmware/pick-build.ts';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import NoticeBar from '../shared/NoticeBar.vue';

/** The slot is given the library's whole builds. Without one, this says how to get it. */
const { data: library, reload } = useQuery(() => call('updates.library', {}));
useEvent('library.changed', reload);
const builds = computed(() => library.value?.filter(({ hasBootloader }) => hasBootloader));

const add = useAction(async (files: File[]) =>
  call('updates.addBuild', { build: await buildFromFiles(files) }),
);
const dialog = useFileDialog({ reset: true, directory: true });
dialog.onChange((files) => files?.length && add.run([...files]));
</script>

<template>
  <slot v-if="builds?.length" :builds />
  <NoticeBar v-else-if="builds">
    {{ t('wizard.noBuild') }}
    <template #actions>
      <button type="button" class="button compact" :disabled="add.busy" @click="dialog.open()">
        <FolderOpen />{{ t('wizard.addBuild') }}
      </button>
    </template>
  </NoticeBar>
  <ErrorNotice :error="add.error" />
</template>
