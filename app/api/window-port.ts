/** What the preload script gives the page as `window.mimiFleet`. A browser has none, and uses `SOCKET_PATH`. */
export interface WindowPort {
  send(message: string): void;
  onMessage(listener: (message: string) => void): void;
  setFrame(frame: WindowFrame): void;
  /** A command was picked in the native menu. */
  onCommand(listener: (id: string) => void): void;
}

export const MENU_NAMES = ['file', 'edit', 'go', 'view', 'help'] as const;
export type MenuName = (typeof MENU_NAMES)[number];

/** The menus, and the items that the system carries out. */
export const MENU_LABELS = [
  ...MENU_NAMES,
  'undo',
  'redo',
  'cut',
  'copy',
  'paste',
  'selectAll',
  'zoomIn',
  'zoomOut',
  'resetZoom',
  'togglefullscreen',
  'close',
  'quit',
  'about',
  'ok',
  'dataFolder',
] as const;

/** What surrounds the page, in the page's language. */
export interface WindowFrame {
  theme: 'system' | 'light' | 'dark';
  language: string;
  /** In the tray, once the window is closed. */
  keepsRunning: boolean;
  labels: Record<(typeof MENU_LABELS)[number], string>;
  commands: { id: string; label: string; menu: MenuName; keys?: string | undefined }[];
}

export const WINDOW_CHANNEL = 'fleet';
export const FRAME_CHANNEL = 'frame';

/**
 * Where `serve` takes the page's WebSocket. The page finds its token in the address's fragment, as
 * `#token=…`, and offers it as the socket's subprotocol.
 */
export const SOCKET_PATH = '/api';
