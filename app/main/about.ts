import { app, dialog } from 'electron';
import { fileURLToPath } from 'node:url';

export const ICON = fileURLToPath(new URL('../../resources/icon.png', import.meta.url));

/** Not the system's panel, which on Linux cannot read an icon within the app's archive. */
export function showAbout(title: string): void {
  void dialog.showMessageBox({
    title,
    icon: ICON,
    message: `${app.name} ${app.getVersion()}`,
    detail: `Electron ${process.versions.electron}, ${process.platform} ${process.arch}`,
  });
}
