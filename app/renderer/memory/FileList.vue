<script setup lang="ts">
import { FileText, Pencil } from '@lucide/vue';
import { computed, useTemplateRef, watch } from 'vue';
import { t } from '../locales/i18n.ts';

const props = defineProps<{ paths: string[]; editedPaths: string[]; current: string | undefined }>();
const emit = defineEmits<{ open: [path: string] }>();

const folders = computed(() =>
  [...Map.groupBy(props.paths, (path) => path.slice(0, path.lastIndexOf('/') + 1))].toSorted(([a], [b]) =>
    a.localeCompare(b),
  ),
);

const list = useTemplateRef('list');
watch(
  [list, () => props.current],
  () => list.value?.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest' }),
  { flush: 'post' },
);
</script>

<template>
  <nav ref="list" class="scroll sidebar-list" :aria-label="t('memory.files')">
    <div v-for="[folder, inFolder] in folders" :key="folder" class="folder">
      <h4 v-if="folder" class="small muted clip">{{ folder }}</h4>
      <button
        v-for="path in inFolder"
        :key="path"
        class="sidebar-item"
        :title="path"
        :aria-current="path === current"
        @click="emit('open', path)"
      >
        <FileText class="muted" />
        <span class="clip grow">{{ path.slice(folder.length) }}</span>
        <span
          v-if="editedPaths.includes(path)"
          class="row warning"
          role="img"
          :aria-label="t('common.unsaved')"
          ><Pencil
        /></span>
      </button>
    </div>
  </nav>
</template>

<style scoped>
.folder + .folder {
  margin-top: var(--space-2);
}
h4 {
  padding: 2px var(--space-2);
  font-weight: 500;
}
.lucide {
  width: 13px;
  height: 13px;
}
</style>
