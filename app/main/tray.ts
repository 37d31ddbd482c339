import { app, Menu, nativeImage, Tray } from 'electron';
import { fileURLToPath } from 'node:url';
import { keepsRunning } from './frame.ts';
import type { RolloutWatch } from './rollout-watch.ts';
import { wording } from './wording.ts';

const ICON = new URL('../../resources/tray@2x.png', import.meta.url);

/** It lasts as long as the app: on Linux, one that is destroyed can stay in the panel, dead. */
let tray: Tray | undefined;
let shown = '';

let isQuitting = false;
app.on('before-quit', () => (isQuitting = true)).on('browser-window-created', () => (isQuitting = false));

/**
 * Stands in for the closed window, and resolves when neither the user nor a rollout wants it, or a window opens.
 * Quitting waits for the boards that are being worked on, but not for queued ones.
 */
export async function stayInTray(watch: RolloutWatch, showWindow: () => void): Promise<void> {
  const isNeeded = (): boolean =>
    isQuitting ? watch.isWorking : keepsRunning() || watch.unfinished.length > 0;
  if (!isNeeded()) return;
  const words = wording();
  const { promise: over, resolve } = Promise.withResolvers<null>();
  const end = (): void => resolve(null);

  const refresh = (): void => {
    if (!isNeeded()) return end();
    const lines = watch.unfinished.map(words.progress);
    const quit = watch.isWorking ? words.quitWhenDone : lines.length > 0 ? words.quitNow : words.quit;
    showInTray(lines, quit, showWindow);
  };

  watch.on('change', refresh);
  app.on('before-quit', refresh).on('browser-window-created', end);
  refresh();
  await over;
  watch.off('change', refresh);
  app.off('before-quit', refresh).off('browser-window-created', end);
  showInTray([], words.quit, showWindow);
}

function showInTray(lines: string[], quit: string, showWindow: () => void): void {
  // Replacing a menu closes it.
  if (shown === [...lines, quit].join()) return;
  shown = [...lines, quit].join();
  tray ??= new Tray(nativeImage.createFromPath(fileURLToPath(ICON))).on('click', showWindow);
  tray.setToolTip(['Mimi Fleet', ...lines].join('\n'));
  tray.setContextMenu(
    Menu.buildFromTemplate([
      ...lines.map((label) => ({ label, enabled: false })),
      { type: 'separator' },
      { label: wording().open, click: showWindow },
      { label: quit, click: () => app.quit() },
    ]),
  );
}
