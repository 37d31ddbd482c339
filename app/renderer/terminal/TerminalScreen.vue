<script setup lang="ts">
import { useResizeObserver } from '@vueuse/core';
import { FitAddon } from '@xterm/addon-fit';
import { Terminal } from '@xterm/xterm';
import '@xterm/xterm/css/xterm.css';
import { onBeforeUnmount, onMounted, useTemplateRef, watch } from 'vue';
import { call, useBoardEvent } from '../connection/engine.ts';
import { isDark } from '../shell/preferences.ts';
import { withAdoptedStyles } from './adopted-styles.ts';
import { LineSession } from './line-session.ts';

const props = defineProps<{ boardId: string; showsLogs: boolean }>();
const { boardId } = props;

const terminal = new Terminal({
  fontSize: 12,
  lineHeight: 1.3,
  scrollback: 5000,
});
const fit = new FitAddon();
const session = new LineSession(terminal, async (line) => (await call('usb.run', { boardId, line })).output);
terminal.loadAddon(fit);
terminal.onData((data) => session.type(data));
// Tab leaves the terminal, and the usual keys copy and paste.
terminal.attachCustomKeyEventHandler(
  ({ key, ctrlKey }) =>
    key !== 'Tab' && !(ctrlKey && (key === 'v' || (key === 'c' && terminal.hasSelection()))),
);

useBoardEvent('logs.added', boardId, ({ entries }) => {
  if (props.showsLogs)
    session.print(entries.map(({ level, tag, text }) => `${level} ${tag}: ${text}`).join('\n'), 'dim');
});

const host = useTemplateRef('host');
function takeLooks(): void {
  if (!host.value) return;
  const { color, backgroundColor, fontFamily, caretColor, outlineColor } = getComputedStyle(host.value);
  terminal.options.fontFamily = fontFamily;
  terminal.options.theme = {
    foreground: color,
    background: backgroundColor,
    cursor: caretColor,
    selectionBackground: caretColor,
    red: outlineColor,
  };
}
let removeStyles: (() => void) | undefined;
onMounted(() => {
  takeLooks();
  removeStyles = withAdoptedStyles(() => host.value && terminal.open(host.value));
  fit.fit();
});
onBeforeUnmount(() => {
  terminal.dispose();
  removeStyles?.();
});
watch(isDark, takeLooks, { flush: 'post' });
useResizeObserver(host, () => fit.fit());
</script>

<template>
  <div ref="host" class="screen" />
</template>

<style scoped>
/* xterm.js takes colours as values, so they are read from here. */
.screen {
  flex: 1;
  min-height: 0;
  overflow: hidden;
  outline-color: var(--danger);
  background: var(--sunken);
  color: var(--text);
  font-family: var(--font-mono);
  caret-color: var(--accent);
}
.screen :deep(.xterm) {
  padding: var(--space-3) var(--space-4);
}
.screen :deep(.xterm-viewport) {
  overflow: hidden;
  background: none;
}
</style>
