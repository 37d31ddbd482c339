/** Shortcuts are written as Electron's accelerators: one key, after `CmdOrCtrl+`, `Alt+` or nothing. */

const IS_MAC = navigator.userAgent.includes('Mac');

export function showKeys(keys: string): string {
  if (!IS_MAC) return keys.replace('CmdOrCtrl', 'Ctrl');
  return keys.replace('CmdOrCtrl+', '⌘').replace('Alt+', '⌥');
}

/** The shortcut that this press spells, or null if it belongs to the text or the terminal in focus. */
export function keysOf(event: KeyboardEvent): string | null {
  const { altKey, ctrlKey, metaKey, target } = event;
  const within = (selector: string): boolean =>
    target instanceof Element && target.closest(selector) !== null;
  // AltGr, which types characters, comes as Ctrl and Alt together.
  const isCommand = (IS_MAC ? metaKey : ctrlKey) && !altKey;
  const isAlt = altKey && !ctrlKey && !metaKey;
  const isTyping = within('input:not([type=checkbox]), textarea, select, [contenteditable]');
  if (event.isComposing || event.defaultPrevented) return null;
  // By position, as some layouts have other characters on the digits' keys.
  const key = /^Digit(\d)$/.exec(event.code)?.[1] ?? event.key.toUpperCase();
  if (isCommand) return `CmdOrCtrl+${key}`;
  // On a Mac, Option and a digit is a character too.
  if (isAlt) return IS_MAC && isTyping ? null : `Alt+${key}`;
  return isTyping || ctrlKey || metaKey ? null : event.key.toUpperCase();
}
