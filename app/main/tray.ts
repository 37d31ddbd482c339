import { app, Menu, nativeImage, Tray } from 'electron';
import { fileURLToPath } from 'node:url';
import { rolloutWording } from './rollout-text.ts';
import type { RolloutWatch } from './rollout-watch.ts';

const ICON = new URL('../../resources/tray@2x.png', import.meta.url);

let isQuitting = false;
app.on('before-quit', () => (isQuitting = true)).on('browser-window-created', () => (isQuitting = false));

/**
 * Stands in for the closed window, and resolves when no rollout needs it or a window opens. Quitting waits
 * for the boards that are being worked on, but not for queued ones.
 */
export async function stayInTray(watch: RolloutWatch, showWindow: () => void): Promise<void> {
  const isNeeded = (): boolean => (isQuitting ? watch.isWorking : watch.unfinished.length > 0);
  if (!isNeeded()) return;
  const tray = new Tray(nativeImage.createFromPath(fileURLToPath(ICON))).on('click', showWindow);
  const { promise: over, resolve } = Promise.withResolvers<null>();
  const end = (): void => resolve(null);
  let shown = '';

  const refresh = (): void => {
    if (!isNeeded()) return end();
    const words = rolloutWording();
    const lines = watch.unfinished.map(words.progress);
    const quit = watch.isWorking ? words.quitWhenDone : words.quitNow;
    // Replacing a menu closes it.
    if (shown === [...lines, quit].join()) return;
    shown = [...lines, quit].join();
    tray.setToolTip(['Mimi Fleet', ...lines].join('\n'));
    tray.setContextMenu(
      Menu.buildFromTemplate([
        ...lines.map((label) => ({ label, enabled: false })),
        { type: 'separator' },
        { label: words.open, click: showWindow },
        { label: quit, click: () => app.quit() },
      ]),
    );
  };

  watch.on('change', refresh);
  app.on('before-quit', refresh).on('browser-window-created', end);
  refresh();
  await over;
  watch.off('change', refresh);
  app.off('before-quit', refresh).off('browser-window-created', end);
  tray.destroy();
}
