import { useEventListener } from '@vueuse/core';
import { computed, watchEffect } from 'vue';
import { MENU_LABELS, type WindowFrame } from '../../api/window-port.ts';
import { locale, t } from '../locales/i18n.ts';
import { type Command, listCommands } from './commands.ts';
import { keysOf } from './keys.ts';
import { keepsRunning, theme } from './preferences.ts';

/** Runs commands from the keyboard and the native menu, which is kept in the page's language. */
export function useShortcuts(): void {
  const commands = computed(listCommands);

  /** An open dialog may hold work, which a command must not sweep away. */
  function runWhere(isWanted: (command: Command) => boolean): boolean {
    const command = document.querySelector('[role=dialog]') ? undefined : commands.value.find(isWanted);
    command?.run();
    return command !== undefined;
  }

  useEventListener('keydown', (event) => {
    const pressed = keysOf(event);
    if (runWhere(({ keys }) => keys === pressed)) event.preventDefault();
  });

  window.mimiFleet?.onCommand((picked) => runWhere(({ id }) => id === picked));
  watchEffect(() =>
    window.mimiFleet?.setFrame({
      theme: theme.value,
      language: locale(),
      keepsRunning: keepsRunning.value,
      labels: Object.fromEntries(
        MENU_LABELS.map((name) => [name, t(`menu.${name}`)]),
      ) as WindowFrame['labels'],
      commands: commands.value.map(({ id, label, menu, keys }) => ({ id, label, menu, keys })),
    }),
  );
}
