import type { TextChannel } from '../../api/channel.ts';
import { SOCKET_PATH } from '../../api/window-port.ts';

const TOKEN_KEY = 'token';
const FIRST_RETRY_MS = 250;
const SLOWEST_RETRY_MS = 3000;

interface SocketObserver {
  onOpen(channel: TextChannel): void;
  onDown(reason: 'lost' | 'no-token'): void;
}

/** Connects a browser's page to `mimifleet serve`, and again whenever the connection is lost. */
export function keepSocketOpen(observer: SocketObserver): void {
  let retryMs = FIRST_RETRY_MS;

  function retry(reason: 'lost' | 'no-token'): void {
    observer.onDown(reason);
    setTimeout(open, retryMs);
    retryMs = Math.min(retryMs * 2, SLOWEST_RETRY_MS);
  }

  function open(): void {
    const token = sessionStorage.getItem(TOKEN_KEY);
    if (token === null) return retry('no-token');
    const socket = new WebSocket(location.origin.replace(/^http/, 'ws') + SOCKET_PATH, token);
    socket.addEventListener('close', () => retry('lost'));
    socket.addEventListener('open', () => {
      retryMs = FIRST_RETRY_MS;
      observer.onOpen(channelOf(socket));
    });
  }

  takeTokenFromAddress();
  // Pasting a restarted server's address changes only the fragment, which reloads nothing.
  addEventListener('hashchange', takeTokenFromAddress);
  open();
}

/** Keeps the token for this tab alone, and out of bookmarks and shared screens. */
function takeTokenFromAddress(): void {
  const token = /^#token=([\w.~-]+)/.exec(location.hash)?.[1];
  if (token === undefined) return;
  sessionStorage.setItem(TOKEN_KEY, token);
  history.replaceState(null, '', location.pathname);
}

function channelOf(socket: WebSocket): TextChannel {
  return {
    send: (message) => socket.send(message),
    onMessage: (listener) =>
      socket.addEventListener('message', (event: MessageEvent<string>) => listener(event.data)),
    onClose: (listener) => socket.addEventListener('close', listener),
    close: () => socket.close(),
  };
}
