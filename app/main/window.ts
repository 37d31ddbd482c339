import { app, BrowserWindow, nativeTheme } from 'electron';
import { fileURLToPath } from 'node:url';
import { ICON } from './about.ts';
import { followPageFrame } from './frame.ts';
import { PAGE_URL } from './page-scheme.ts';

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
  followPageFrame(window, dataFolder);
  void window.loadURL(PAGE_URL);
  return window;
}
