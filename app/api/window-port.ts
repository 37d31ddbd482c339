/** What the preload script gives the page as `window.mimiFleet`. A browser has none, and uses `SOCKET_PATH`. */
export interface WindowPort {
  send(message: string): void;
  onMessage(listener: (message: string) => void): void;
}

export const WINDOW_CHANNEL = 'fleet';

/**
 * Where `serve` takes the page's WebSocket. The page finds its token in the address's fragment, as
 * `#token=…`, and offers it as the socket's subprotocol.
 */
export const SOCKET_PATH = '/api';
