<script setup lang="ts">
import { ArrowRightLeft, Copy, Download, Ellipsis, Eraser, FolderUp, History } from '@lucide/vue';
import {
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuPortal,
  DropdownMenuRoot,
  DropdownMenuTrigger,
} from 'reka-ui';
import { shallowRef } from 'vue';
import { useEvent } from '../connection/engine.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import CopyDialog from './CopyDialog.vue';
import EraseDialog from './EraseDialog.vue';
import ExportDialog from './ExportDialog.vue';
import FolderDialog from './FolderDialog.vue';
import MoveDialog from './MoveDialog.vue';
import RewindDialog from './RewindDialog.vue';

const ACTIONS = [
  { name: 'rewind', icon: History, dialog: RewindDialog },
  { name: 'export', icon: Download, dialog: ExportDialog },
  { name: 'import', icon: FolderUp, dialog: FolderDialog },
  { name: 'copy', icon: Copy, dialog: CopyDialog },
  { name: 'move', icon: ArrowRightLeft, dialog: MoveDialog },
  { name: 'erase', icon: Eraser, dialog: EraseDialog },
] as const;

const props = defineProps<{ board: ShownBoard }>();
const emit = defineEmits<{ erased: [] }>();
const open = shallowRef<(typeof ACTIONS)[number] | null>(null);
useEvent('memory.erased', ({ erasedId }) => erasedId === props.board.id && emit('erased'));
</script>

<template>
  <DropdownMenuRoot :modal="false">
    <DropdownMenuTrigger as-child
      ><button class="button quiet icon" :title="t('memory.more')"><Ellipsis /></button
    ></DropdownMenuTrigger>
    <DropdownMenuPortal>
      <DropdownMenuContent class="card memory-menu" align="start" :side-offset="4">
        <DropdownMenuItem
          v-for="action in ACTIONS"
          :key="action.name"
          class="sidebar-item"
          :class="{ danger: action.name === 'erase' }"
          @select="open = action"
        >
          <component :is="action.icon" />{{ t(`memory.${action.name}.heading`) }}…
        </DropdownMenuItem>
      </DropdownMenuContent>
    </DropdownMenuPortal>
  </DropdownMenuRoot>
  <component :is="open.dialog" v-if="open" :board @close="open = null" />
</template>

<style>
.memory-menu {
  padding: var(--space-1);
  outline: none;
  background: var(--raised);
  box-shadow: var(--shadow);
  cursor: pointer;

  [data-highlighted] {
    outline: none;
    background: var(--hover);
  }
}
</style>
