import { WebSocket } from 'ws';
import type { Host, HostEvent, Proxy, ServerName } from '../../../firmware/core/host.ts';
import { MAX_MESSAGE_BYTES } from '../../../firmware/protocol/constants.ts';
import type { Hardware } from '../hardware/hardware.ts';
import { Link } from '../hardware/link.ts';
import type { Wire } from '../hardware/wire.ts';
import { CONNECT_TIMEOUT_MS, type Dialler, parseUrl } from './dial.ts';
import { HostFailure, messageOf } from './host-error.ts';
import type { ScriptLoop } from './script-loop.ts';
import { handshake } from './servers.ts';

const GOING_AWAY = 1001;
const MAX_REASON_BYTES = 123;
const MAX_UNHANDLED_MESSAGES = 4;
const MAX_UNREAD_BYTES = 2 * 1024 * 1024;
/** For accepted sockets, whose bytes cross the board's link further down. */
const DIRECT = new Link(null);

interface Connection {
  /** Null while it is being dialled. */
  socket: WebSocket | null;
  link: Link;
}

export interface Sockets {
  sockets: Host['sockets'];
  /** Callers of a server that the script has not asked for are turned away. */
  open(): void;
  acceptedCount(): number;
}

/** Those that may be sent (RFC 6455, section 7.4). */
function isCloseCode(code: number): boolean {
  const standard = code >= 1000 && code <= 1014 && ![1004, 1005, 1006].includes(code);
  return Number.isInteger(code) && (standard || (code >= 3000 && code <= 4999));
}

export function createSockets(hardware: Hardware, loop: ScriptLoop, dialler: Dialler): Sockets {
  const connections = new Map<number, Connection>();
  const listening = new Set<ServerName>();
  let lastId = 0;
  loop.onStop(() => {
    for (const listener of Object.values(hardware.servers)) listener.pause();
    for (const { socket } of connections.values()) socket?.close(GOING_AWAY);
  });

  function reportClosed(id: number, reason: string): void {
    loop.post({ type: 'socket-close', socket: id, reason }, undefined, () => connections.delete(id));
  }

  function attach(id: number, socket: WebSocket, link: Link): void {
    let unhandled = 0;
    let failure: string | undefined;
    connections.set(id, { socket, link });
    socket.on('message', (bytes: Buffer, binary) => {
      if (++unhandled > MAX_UNHANDLED_MESSAGES) socket.pause();
      const claim = (): boolean => {
        if (--unhandled <= MAX_UNHANDLED_MESSAGES) socket.resume();
        return connections.has(id);
      };
      link.inbound.carry(bytes.length, () =>
        loop.post({ type: 'socket-message', socket: id, binary }, bytes, claim),
      );
    });
    socket.on('error', ({ message }) => (failure = message));
    socket.on('close', (code, reason) => {
      link.inbound.carry(0, () =>
        reportClosed(id, failure ?? (reason.toString() || `closed with code ${code}`)),
      );
    });
  }

  function reportOpen(event: Omit<Extract<HostEvent, { type: 'socket-open' }>, 'type'>): void {
    loop.post({ type: 'socket-open', ...event }, undefined, () => connections.has(event.socket));
  }

  function accept(server: ServerName, wire: Wire): void {
    if (!listening.has(server)) return void wire.destroy();
    void handshake(hardware, server, wire, (socket, { url = '', headers }) => {
      const id = ++lastId;
      attach(id, socket, DIRECT);
      if (!loop.alive) socket.terminate();
      const { authorization = '', origin = '' } = headers;
      reportOpen({ socket: id, server, target: url, authorization, origin });
    });
  }

  async function dial(id: number, url: URL, proxy: Proxy | null): Promise<void> {
    try {
      await new Promise<void>((sent) => hardware.link.outbound.carry(0, sent));
      const stream = await dialler.dial(url, proxy);
      if (!connections.has(id)) return void stream.destroy();
      const socket = new WebSocket(url, {
        createConnection: () => stream,
        handshakeTimeout: CONNECT_TIMEOUT_MS,
        maxPayload: MAX_MESSAGE_BYTES,
        perMessageDeflate: false,
      });
      attach(id, socket, hardware.link);
      const opened = { socket: id, server: null, target: '', authorization: '', origin: '' };
      socket.on('open', () => hardware.link.inbound.carry(0, () => reportOpen(opened)));
    } catch (error) {
      reportClosed(id, messageOf(error));
    }
  }

  function transmit(id: number, bytes: number, act: (socket: WebSocket) => void): void {
    const { socket, link = DIRECT } = connections.get(id) ?? {};
    if (socket) loop.output(() => link.outbound.carry(bytes, () => act(socket)));
  }

  return {
    sockets: {
      listen: (server) => void listening.add(server),
      connect(text, proxy) {
        const url = parseUrl(text, ['ws:', 'wss:']);
        const id = ++lastId;
        connections.set(id, { socket: null, link: hardware.link });
        loop.output(() => void dial(id, url, proxy));
        return id;
      },
      send(id, frame) {
        const bytes = Buffer.from(frame);
        transmit(id, bytes.length, (socket) => {
          if (socket.bufferedAmount > MAX_UNREAD_BYTES) socket.terminate();
          if (socket.readyState === WebSocket.OPEN) socket.send(bytes, { binary: typeof frame !== 'string' });
        });
      },
      close(id, code, reason) {
        if (!isCloseCode(code)) throw new HostFailure('invalid', `${code} is not a WebSocket close code.`);
        const { read } = new TextEncoder().encodeInto(reason, new Uint8Array(MAX_REASON_BYTES));
        transmit(id, 0, (socket) => socket.close(code, reason.slice(0, read)));
        connections.delete(id);
      },
    },
    open() {
      hardware.servers.management.serve((wire) => accept('management', wire));
      hardware.servers.gateway.serve((wire) => accept('gateway', wire));
    },
    acceptedCount: () => [...connections.values()].filter(({ link }) => link === DIRECT).length,
  };
}
