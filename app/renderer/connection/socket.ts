import type { TextChannel } from '../../api/channel.ts';
import { SOCKET_PATH } from '../../api/window-port.ts';

const TOKEN_KEY = 'token';
const FIRST_RETRY_MS = 250;
const SLOWEST_RETRY_MS = 3000;
const PROBE_MS = 10_000;

interface SocketObserver {
  onOpen(channel: TextChannel): void;
  onDown(reason: 'lost' | 'no-token'): void;
  /** Makes a call, so that a live server has something to answer. */
  probe(): void;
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
    // Closing a socket whose far end has gone silent takes long, so its end is told without waiting for that.
    const life = new AbortController();
    life.signal.addEventListener('abort', () => {
      socket.close();
      retry('lost');
    });
    socket.addEventListener('close', () => life.abort());
    socket.addEventListener('open', () => {
      retryMs = FIRST_RETRY_MS;
      observer.onOpen(channelOf(socket, life));
      endWhenSilent(socket, life, observer);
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

/** A tunnel can die without closing, which would leave every board showing its last status. */
function endWhenSilent(socket: WebSocket, life: AbortController, observer: SocketObserver): void {
  let heard = true;
  socket.addEventListener('message', () => (heard = true));
  const timer = setInterval(() => {
    // A probe waits behind an upload.
    if (!heard && socket.bufferedAmount === 0) return life.abort();
    heard = false;
    observer.probe();
  }, PROBE_MS);
  life.signal.addEventListener('abort', () => clearInterval(timer));
}

function channelOf(socket: WebSocket, life: AbortController): TextChannel {
  return {
    send: (message) => socket.send(message),
    onMessage: (listener) =>
      socket.addEventListener('message', (event: MessageEvent<string>) => listener(event.data)),
    onClose: (listener) => life.signal.addEventListener('abort', listener),
    close: () => life.abort(),
  };
}
