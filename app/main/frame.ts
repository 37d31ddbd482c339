import {
  type BrowserWindow,
  Menu,
  type MenuItemConstructorOptions,
  nativeTheme,
  shell,
  type WebContents,
} from 'electron';
import { z } from 'zod';
import {
  FRAME_CHANNEL,
  MENU_LABELS,
  MENU_NAMES,
  type MenuName,
  type WindowFrame,
} from '../api/window-port.ts';
import { showAbout } from './about.ts';
import { onPageMessage } from './confinement.ts';

const label = z.string().max(200);
const frameSchema: z.ZodType<WindowFrame> = z.object({
  theme: z.enum(['system', 'light', 'dark']),
  language: z.enum(['en', 'zh-CN']),
  keepsRunning: z.boolean(),
  labels: z.record(z.enum(MENU_LABELS), label),
  commands: z
    .array(z.object({ id: label, label, menu: z.enum(MENU_NAMES), keys: label.optional() }))
    .max(200),
});

const IS_MAC = process.platform === 'darwin';

/** The last page that was heard from. What it asked for outlasts it. */
let last: { contents: WebContents; frame: WindowFrame } | undefined;
let waitingCommand: string | undefined;

export const pageLanguage = (): string => last?.frame.language ?? 'en';
export const keepsRunning = (): boolean => last?.frame.keepsRunning ?? false;

/** Has the page run one of its commands. A window that is only now opening runs it once it listens. */
export function runInPage(id: string): void {
  if (last?.contents.isDestroyed() === false) last.contents.send(FRAME_CHANNEL, id);
  else waitingCommand = id;
}

/** Until the page has asked for its menus. Electron's default ones open the developer tools. */
export function withholdDefaultMenu(): void {
  Menu.setApplicationMenu(IS_MAC ? Menu.buildFromTemplate([{ role: 'appMenu' }]) : null);
}

/** Gives the window the menus and the theme that its page asks for. */
export function followPageFrame({ webContents }: BrowserWindow, dataFolder: string): void {
  const run = (id: string): void => {
    // On a Mac the menu outlives the window.
    if (!webContents.isDestroyed()) webContents.send(FRAME_CHANNEL, id);
  };
  onPageMessage(webContents, FRAME_CHANNEL, (message) => {
    const { data: frame } = frameSchema.safeParse(message);
    if (!frame) return;
    nativeTheme.themeSource = frame.theme;
    last = { contents: webContents, frame };
    Menu.setApplicationMenu(Menu.buildFromTemplate(menus(frame, run, dataFolder)));
    if (waitingCommand) run(waitingCommand);
    waitingCommand = undefined;
  });
}

type Item = MenuItemConstructorOptions;

function menus({ labels, commands }: WindowFrame, run: (id: string) => void, dataFolder: string): Item[] {
  type Role = Extract<Item['role'], keyof typeof labels>;
  const roles = (...names: Role[]): Item[] => names.map((role) => ({ role, label: labels[role] }));
  const menu = (name: MenuName, ...groups: Item[][]): Item => ({
    label: labels[name],
    // Electron drops a separator that has nothing on one side.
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
      ...groups.flatMap((group): Item[] => [{ type: 'separator' }, ...group]),
    ],
  });
  const openDataFolder: Item = {
    label: labels.dataFolder,
    click: () => void shell.openPath(dataFolder),
  };
  const shared = [
    menu('file', [openDataFolder], IS_MAC ? roles('close') : roles('close', 'quit')),
    menu('edit', roles('undo', 'redo'), roles('cut', 'copy', 'paste', 'selectAll')),
    menu('go'),
    menu('view', roles('zoomIn', 'zoomOut', 'resetZoom'), roles('togglefullscreen')),
  ];
  return IS_MAC
    ? [{ role: 'appMenu' }, ...shared, { role: 'windowMenu' }, { ...menu('help'), role: 'help' }]
    : [
        ...shared,
        menu('help', [
          {
            label: labels.about,
            click: () => showAbout(labels.about, labels.ok),
          },
        ]),
      ];
}
