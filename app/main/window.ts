import { BrowserWindow, nativeTheme, shell } from 'electron';
import { fileURLToPath } from 'node:url';
import { PAGE_FOLDER } from '../engine/page-folder.ts';
import { followPageFrame } from './frame.ts';

export function createWindow(): BrowserWindow {
  const window = new BrowserWindow({
    width: 1280,
    height: 820,
    minWidth: 900,
    minHeight: 600,
    title: 'Mimi Fleet',
    name: 'main',
    windowStatePersistence: true,
    autoHideMenuBar: true,
    // Shown until the page has painted.
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#1a1d20' : '#ffffff',
    webPreferences: {
      preload: fileURLToPath(new URL('../preload/index.cjs', import.meta.url)),
      sandbox: true,
      contextIsolation: true,
      // The spell checker downloads its dictionaries.
      spellcheck: false,
    },
  });
  followPageFrame(window);
  const { webContents } = window;
  webContents.on('will-navigate', (event) => {
    if (event.url !== webContents.getURL()) event.preventDefault();
  });
  webContents.setWindowOpenHandler(({ url }) => {
    if (/^https?:\/\//.test(url)) void shell.openExternal(url);
    return { action: 'deny' };
  });
  webContents.session.setPermissionRequestHandler((_contents, permission, answer) =>
    answer(permission === 'clipboard-sanitized-write'),
  );
  void window.loadURL(new URL('index.html', PAGE_FOLDER).href);
  return window;
}
