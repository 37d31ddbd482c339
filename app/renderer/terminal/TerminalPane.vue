<script setup lang="ts">
import { SquareTerminal, Usb } from '@lucide/vue';
import { ref } from 'vue';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import EmptyState from '../shared/EmptyState.vue';
import { useApp } from '../shell/app-store.ts';
import TerminalScreen from './TerminalScreen.vue';

defineProps<{ board: ShownBoard }>();
const app = useApp();
const showsLogs = ref(false);
</script>

<template>
  <template v-if="board.port">
    <div class="toolbar">
      <span class="mono clip">{{ board.port }}</span>
      <span class="small muted clip">{{ t('terminal.hint') }}</span>
      <label class="row push logs"
        ><input v-model="showsLogs" type="checkbox" />{{ t('terminal.showLogs') }}</label
      >
    </div>
    <TerminalScreen :board-id="board.id" :shows-logs />
  </template>
  <EmptyState
    v-else
    :icon="SquareTerminal"
    :heading="t('terminal.needsUsb')"
    :text="t('terminal.needsUsbHelp')"
  >
    <button v-if="!app.isDemo" class="button" @click="app.dialog = 'usb'"><Usb />{{ t('usb.ports') }}</button>
  </EmptyState>
</template>

<style scoped>
.logs {
  flex: none;
}
</style>
