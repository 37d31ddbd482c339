import { type BrowserWindow, Menu, type MenuItemConstructorOptions, nativeTheme } from 'electron';
import { z } from 'zod';
import {
  FRAME_CHANNEL,
  MENU_LABELS,
  MENU_NAMES,
  type MenuName,
  type WindowFrame,
} from '../api/window-port.ts';

const label = z.string().max(200);
const frameSchema: z.ZodType<WindowFrame> = z.object({
  theme: z.enum(['system', 'light', 'dark']),
  language: z.enum(['en', 'zh-CN']),
  labels: z.record(z.enum(MENU_LABELS), label),
  commands: z
    .array(z.object({ id: label, label, menu: z.enum(MENU_NAMES), keys: label.optional() }))
    .max(200),
});

const IS_MAC = process.platform === 'darwin';

let language = 'en';
/** That of the last page, which what is shown outside it follows. */
export const pageLanguage = (): string => language;

/** Gives the window the menus and the theme that its page asks for. */
export function followPageFrame({ webContents }: BrowserWindow): void {
  webContents.ipc.on(FRAME_CHANNEL, ({ senderFrame }, message: unknown) => {
    const { data: frame } = frameSchema.safeParse(message);
    if (!frame || senderFrame !== webContents.mainFrame) return;
    nativeTheme.themeSource = frame.theme;
    language = frame.language;
    Menu.setApplicationMenu(
      Menu.buildFromTemplate(
        menus(frame, (id) => {
          // On a Mac the menu outlives the window.
          if (!webContents.isDestroyed()) webContents.send(FRAME_CHANNEL, id);
        }),
      ),
    );
  });
}

function menus({ labels, commands }: WindowFrame, run: (id: string) => void): MenuItemConstructorOptions[] {
  type Role = Extract<MenuItemConstructorOptions['role'], keyof typeof labels>;
  const menu = (name: MenuName, roles: Role[]): MenuItemConstructorOptions => ({
    label: labels[name],
    submenu: [
      ...commands
        .filter((command) => command.menu === name)
        .map(({ id, label, keys }) => ({
          id,
          label,
          click: () => run(id),
          // The page handles its keys, and knows when a bare one is being typed.
          ...(keys?.includes('+') && { accelerator: keys, registerAccelerator: false }),
        })),
      ...(roles.length > 0 ? [{ type: 'separator' as const }] : []),
      ...roles.map((role) => ({ role, label: labels[role] })),
    ],
  });
  return [
    ...(IS_MAC ? [{ role: 'appMenu' as const }] : []),
    menu('file', IS_MAC ? ['close'] : ['close', 'quit']),
    menu('edit', ['undo', 'redo', 'cut', 'copy', 'paste', 'selectAll']),
    menu('go', []),
    menu('view', ['zoomIn', 'zoomOut', 'resetZoom', 'togglefullscreen']),
    ...(IS_MAC ? [{ role: 'windowMenu' as const }] : []),
    menu('help', []),
  ];
}
