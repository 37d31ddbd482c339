import { app, BrowserWindow, nativeTheme } from 'electron';
import { fileURLToPath } from 'node:url';
import { ICON } from './about.ts';
import { followPageFrame } from './frame.ts';
import { PAGE_URL } from './page-scheme.ts';

const RELOAD_REST_MS = 10_000;

export function createWindow(dataFolder: string): BrowserWindow {
  const window = new BrowserWindow({
    width: 1280,
    height: 820,
    minWidth: 900,
    minHeight: 600,
    title: 'Mimi Fleet',
    name: 'main',
    // Elsewhere the executable has the icon.
    ...(process.platform === 'linux' && { icon: ICON }),
    windowStatePersistence: true,
    autoHideMenuBar: true,
    // Shown until the page has painted.
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#1a1d20' : '#ffffff',
    webPreferences: {
      preload: fileURLToPath(new URL('../preload/index.cjs', import.meta.url)),
      sandbox: true,
      contextIsolation: true,
      devTools: !app.isPackaged,
      // The spell checker downloads its dictionaries.
      spellcheck: false,
    },
  });
  // A page whose process has died would stay blank. One that dies as it starts is not tried over and over.
  let diedAt = -Infinity;
  window.webContents.on('render-process-gone', () => {
    // Electron aborts if the page is loaded from within this event.
    if (performance.now() - diedAt > RELOAD_REST_MS)
      setImmediate(() => window.isDestroyed() || window.reload());
    diedAt = performance.now();
  });
  followPageFrame(window, dataFolder);
  void window.loadURL(PAGE_URL);
  return window;
}
