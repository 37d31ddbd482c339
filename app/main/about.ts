import { app, BrowserWindow, dialog } from 'electron';
import { fileURLToPath } from 'node:url';

export const ICON = fileURLToPath(new URL('../../resources/icon.png', import.meta.url));

/** Not the system's panel, which on Linux cannot read an icon within the app's archive. */
export function showAbout(title: string, ok: string): void {
  const [window] = BrowserWindow.getAllWindows();
  if (!window) return;
  void dialog.showMessageBox(window, {
    title,
    icon: ICON,
    buttons: [ok],
    message: `${app.name} ${app.getVersion()}`,
    detail: `Electron ${process.versions.electron}, ${process.platform} ${process.arch}`,
  });
}
