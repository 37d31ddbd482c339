<script setup lang="ts">
import { computed } from 'vue';
import { t } from '../locales/i18n.ts';
import ModalDialog from '../shared/ModalDialog.vue';
import { listCommands } from './commands.ts';
import KeyHint from './KeyHint.vue';

const LOCAL_KEYS = [
  ['move', '↑ ↓'],
  ['tick', 'Space'],
  ['tickAll', 'CmdOrCtrl+A'],
  ['escape', 'Esc'],
  ['newLine', 'Shift+Enter'],
] as const;

const emit = defineEmits<{ close: [] }>();
const shortcuts = computed(() => [
  ...listCommands().filter(({ keys }) => keys),
  ...LOCAL_KEYS.map(([name, keys]) => ({ label: t(`shortcuts.${name}`), keys })),
]);
</script>

<template>
  <ModalDialog
    :heading="t('dialogs.shortcuts')"
    :description="t('shortcuts.help')"
    wide
    @close="emit('close')"
  >
    <ul class="shortcuts">
      <li v-for="{ label, keys } in shortcuts" :key="keys" class="row">
        {{ label }}<KeyHint :keys class="push" />
      </li>
    </ul>
  </ModalDialog>
</template>

<style scoped>
.shortcuts {
  columns: 2;
  column-gap: 32px;
}
li {
  padding: 3px 0;
  border-bottom: var(--border);
  break-inside: avoid;
}
</style>
