<script setup lang="ts">
import { FolderOpen } from '@lucide/vue';
import { computed } from 'vue';
import { useAction } from '../connection/use-action.ts';
import { addBuild, useLibrary } from '../firmware/library.ts';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import { useFolderDialog } from '../shared/folder.ts';
import NoticeBar from '../shared/NoticeBar.vue';

/** The slot is given the library's whole builds. Without one, this says how to get it. */
const { data: library } = useLibrary();

const builds = computed(() => library.value?.filter(({ hasBootloader }) => hasBootloader));

const add = useAction(addBuild);
const pickFolder = useFolderDialog(add.run);
</script>

<template>
  <slot v-if="builds?.length" :builds />
  <NoticeBar v-else-if="builds">
    {{ t('wizard.noBuild') }}
    <template #actions>
      <button type="button" class="button compact" :aria-disabled="add.busy" @click="pickFolder">
        <FolderOpen />{{ t('wizard.addBuild') }}
      </button>
    </template>
  </NoticeBar>
  <ErrorNotice :error="add.error" />
</template>
