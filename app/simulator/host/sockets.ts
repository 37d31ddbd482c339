import { WebSocket } from 'ws';
import { messageOf } from '../../../firmware/core/board/text.ts';
import type { Host, HostEvent, Proxy, ServerName } from '../../../firmware/core/host.ts';
import { MAX_MESSAGE_BYTES } from '../../../firmware/protocol/constants.ts';
import type { Hardware } from '../hardware/hardware.ts';
import type { Wire } from '../hardware/wire.ts';
import { CONNECT_TIMEOUT_MS, type Dial, parseUrl } from './dial.ts';
import { HostFailure } from './host-error.ts';
import type { ScriptLoop } from './script-loop.ts';
import { handshake } from './servers.ts';

const GOING_AWAY = 1001;
const MAX_REASON_BYTES = 123;
const MAX_UNHANDLED_MESSAGES = 4;

export interface Sockets {
  sockets: Host['sockets'];
  /** Callers of a server that the script has not asked for are turned away. */
  open(): void;
}

/** Those that may be sent (RFC 6455, section 7.4). */
function isCloseCode(code: number): boolean {
  const standard = code >= 1000 && code <= 1014 && ![1004, 1005, 1006].includes(code);
  return Number.isInteger(code) && (standard || (code >= 3000 && code <= 4999));
}

export function createSockets(hardware: Hardware, loop: ScriptLoop, dial: Dial): Sockets {
  /** Null while a socket is being dialled. */
  const connections = new Map<number, WebSocket | null>();
  const listening = new Set<ServerName>();
  let lastId = 0;
  loop.onStop(() => {
    for (const listener of Object.values(hardware.servers)) listener.pause();
    for (const socket of connections.values()) socket?.close(GOING_AWAY);
  });

  function reportClosed(id: number, reason: string): void {
    loop.post({ type: 'socket-close', socket: id, reason }, undefined, () => connections.delete(id));
  }

  function attach(id: number, socket: WebSocket): void {
    let unhandled = 0;
    let failure: string | undefined;
    connections.set(id, socket);
    socket.on('message', (bytes: Buffer, binary) => {
      if (++unhandled > MAX_UNHANDLED_MESSAGES) socket.pause();
      const claim = (): boolean => {
        if (--unhandled <= MAX_UNHANDLED_MESSAGES) socket.resume();
        return connections.has(id);
      };
      loop.post({ type: 'socket-message', socket: id, binary }, bytes, claim);
    });
    socket.on('error', ({ message }) => (failure = message));
    socket.on('close', (code, reason) => {
      reportClosed(id, failure ?? (reason.toString() || `closed with code ${code}`));
    });
  }

  function reportOpen(event: Omit<Extract<HostEvent, { type: 'socket-open' }>, 'type'>): void {
    loop.post({ type: 'socket-open', ...event }, undefined, () => connections.has(event.socket));
  }

  function accept(server: ServerName, wire: Wire): void {
    if (!listening.has(server)) return void wire.destroy();
    void handshake(hardware, server, wire, (socket, { url = '', headers }) => {
      const id = ++lastId;
      attach(id, socket);
      if (!loop.alive) socket.terminate();
      const { authorization = '', origin = '' } = headers;
      reportOpen({ socket: id, server, target: url, authorization, origin });
    });
  }

  async function call(id: number, url: URL, proxy: Proxy | null): Promise<void> {
    try {
      const stream = await dial(url, proxy);
      if (!connections.has(id)) return void stream.destroy();
      const socket = new WebSocket(url, {
        createConnection: () => stream,
        maxPayload: MAX_MESSAGE_BYTES,
        perMessageDeflate: false,
      });
      attach(id, socket);
      const deadline = setTimeout(() => socket.terminate(), CONNECT_TIMEOUT_MS).unref();
      const opened = { socket: id, server: null, target: '', authorization: '', origin: '' };
      socket.on('open', () => {
        clearTimeout(deadline);
        reportOpen(opened);
      });
    } catch (error) {
      reportClosed(id, messageOf(error));
    }
  }

  function transmit(id: number, act: (socket: WebSocket) => void): void {
    const socket = connections.get(id);
    if (socket) loop.output(() => act(socket));
  }

  return {
    sockets: {
      listen: (server) => void listening.add(server),
      management() {
        void hardware.secureContext();
        return { port: hardware.servers.management.port, certificateSha256: hardware.certificateSha256() };
      },
      connect(text, proxy) {
        const url = parseUrl(text, ['ws:', 'wss:']);
        const id = ++lastId;
        connections.set(id, null);
        loop.output(() => void call(id, url, proxy));
        return id;
      },
      send(id, frame) {
        const bytes = Buffer.from(frame);
        transmit(id, (socket) => {
          if (socket.readyState === WebSocket.OPEN) socket.send(bytes, { binary: typeof frame !== 'string' });
        });
      },
      close(id, code, reason) {
        if (!isCloseCode(code)) throw new HostFailure('invalid', `${code} is not a WebSocket close code.`);
        const { read } = new TextEncoder().encodeInto(reason, new Uint8Array(MAX_REASON_BYTES));
        transmit(id, (socket) => socket.close(code, reason.slice(0, read)));
        connections.delete(id);
      },
    },
    open() {
      hardware.servers.management.serve((wire) => accept('management', wire));
      hardware.servers.gateway.serve((wire) => accept('gateway', wire));
    },
  };
}
