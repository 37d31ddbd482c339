<script setup lang="ts">
import { ListboxContent, ListboxFilter, ListboxItem, ListboxRoot } from 'reka-ui';
import { computed, nextTick, ref, useTemplateRef, watch } from 'vue';
import { filterBoards, holdsWords } from '../fleet/arrange.ts';
import { useFleet } from '../fleet/fleet-store.ts';
import { statusView } from '../fleet/status-view.ts';
import { t } from '../locales/i18n.ts';
import ModalDialog from '../shared/ModalDialog.vue';
import { useApp } from './app-store.ts';
import { listCommands } from './commands.ts';
import KeyHint from './KeyHint.vue';

const MAX_BOARDS = 20;

const emit = defineEmits<{ close: [] }>();
const app = useApp();
const fleet = useFleet();
const text = ref('');

const boards = computed(() =>
  text.value.trim()
    ? filterBoards(fleet.boards, text.value, () => '')
        .toSorted((a, b) => Number(holdsWords(b.name, text.value)) - Number(holdsWords(a.name, text.value)))
        .slice(0, MAX_BOARDS)
        .map((board) => ({ board, status: statusView(board) }))
    : [],
);
const commands = computed(() =>
  listCommands().filter(({ id, label }) => id !== 'palette' && holdsWords(label, text.value)),
);

const listbox = useTemplateRef('listbox');
watch([text, listbox], () => listbox.value?.highlightFirstItem(), { flush: 'post' });

async function pick(run: () => void): Promise<void> {
  emit('close');
  await nextTick();
  // A dialog hands the focus back a task after it closes, and would take it from the command.
  setTimeout(run);
}
</script>

<template>
  <ModalDialog :heading="t('dialogs.palette')" :description="t('palette.help')" @close="emit('close')">
    <ListboxRoot ref="listbox" class="stack" highlight-on-hover>
      <ListboxFilter v-model="text" class="field" :aria-label="t('dialogs.palette')" />
      <ListboxContent
        v-if="boards.length + commands.length > 0"
        class="results"
        :aria-label="t('dialogs.palette')"
      >
        <ListboxItem
          v-for="{ board, status } in boards"
          :key="board.id"
          :value="board.id"
          class="sidebar-item"
          @select="pick(() => app.showBoard(board.id))"
        >
          <component :is="status.icon" :class="status.tone" />
          <span class="clip grow">{{ board.name }}</span>
          <span class="small muted figure">{{ status.label }}</span>
        </ListboxItem>
        <ListboxItem
          v-for="{ id, icon, label, keys, run } in commands"
          :key="id"
          :value="id"
          class="sidebar-item"
          @select="pick(run)"
        >
          <component :is="icon" class="muted" />
          <span class="clip grow">{{ label }}</span>
          <KeyHint :keys />
        </ListboxItem>
      </ListboxContent>
      <p v-else class="muted results">{{ t('palette.none') }}</p>
    </ListboxRoot>
  </ModalDialog>
</template>

<style scoped>
.results {
  height: min(280px, 36vh);
  overflow-y: auto;
}
.sidebar-item {
  cursor: pointer;
}
.sidebar-item[data-highlighted] {
  background: var(--accent-soft);
  box-shadow: inset 2px 0 var(--accent);
}
</style>
