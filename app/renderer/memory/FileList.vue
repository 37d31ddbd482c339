<script setup lang="ts">
import { ChevronRight, Clock, FileText, FileX, Pencil, TriangleAlert } from '@lucide/vue';
import { computed, shallowReactive, useTemplateRef, watch } from 'vue';
import { t } from '../locales/i18n.ts';

const MARKS = { draft: Pencil, queued: Clock, conflict: TriangleAlert, refused: TriangleAlert };
/** No folder has this name, as each ends in a slash. */
const REMOVED = 'removed';

const props = defineProps<{
  paths: string[];
  removedPaths: string[];
  marks: Map<string, keyof typeof MARKS>;
  current: string | undefined;
}>();
const emit = defineEmits<{ open: [path: string] }>();

const groups = computed(() => {
  const folders = Map.groupBy(props.paths, (path) => path.slice(0, path.lastIndexOf('/') + 1));
  const sorted = [...folders].toSorted(([a], [b]) => a.localeCompare(b));
  return props.removedPaths.length > 0 ? [...sorted, [REMOVED, props.removedPaths] as const] : sorted;
});
const closed = shallowReactive(new Set<string>());
const toggle = (group: string): unknown => closed.delete(group) || closed.add(group);

const list = useTemplateRef('list');
watch(
  [list, () => props.current],
  () => list.value?.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest' }),
  { flush: 'post' },
);
</script>

<template>
  <nav ref="list" class="scroll sidebar-list" :aria-label="t('memory.files')">
    <div v-for="[group, inGroup] in groups" :key="group" :class="{ nested: group }">
      <button
        v-if="group"
        class="sidebar-item muted folder"
        :aria-expanded="!closed.has(group)"
        @click="toggle(group)"
      >
        <ChevronRight />
        <span class="clip grow">{{ group === REMOVED ? t('memory.removedFiles') : group.slice(0, -1) }}</span>
      </button>
      <button
        v-for="path in closed.has(group) ? [] : inGroup"
        :key="path"
        class="sidebar-item file"
        :title="path"
        :aria-current="path === current"
        @click="emit('open', path)"
      >
        <component :is="group === REMOVED ? FileX : FileText" class="muted" />
        <span class="clip grow">{{ group === REMOVED ? path : path.slice(group.length) }}</span>
        <span
          v-if="marks.has(path)"
          class="row warning"
          role="img"
          :aria-label="t(`memory.mark.${marks.get(path) ?? 'draft'}`)"
        >
          <component :is="MARKS[marks.get(path) ?? 'draft']" />
        </span>
      </button>
    </div>
  </nav>
</template>

<style scoped>
.folder {
  gap: var(--space-1);
  padding-left: var(--space-1);
  font-weight: 500;
}
.folder[aria-expanded='true'] .lucide {
  rotate: 90deg;
}
.nested .file {
  padding-left: 21px;
}
.lucide {
  width: 13px;
  height: 13px;
}
</style>
