import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { createServer, type Server, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { type WebSocket, WebSocketServer } from 'ws';
import { createServerIdentity } from '../../support/conformance-certificate.ts';
import { HEAP, STATUS } from '../fuzz/samples.ts';

/** One connection to a mock, as its fault sees it. */
export interface Wire {
  /** Below the framing. Each resolves once the bytes have left. */
  raw(bytes: string | Uint8Array): Promise<unknown>;
  send(frame: string | Buffer): Promise<unknown>;
  notify(method: string, params: unknown): Promise<unknown>;
  /** Repeats a step, as fast as the engine reads or with a pause, until the connection ends. */
  forever(step: (count: number) => unknown, pauseMs?: number): Promise<void>;
}

/** What a mock does once it has turned faulty. */
export interface Fault {
  /** In place of TLS, HTTP or a prompt, on each new connection. */
  atConnection?: (wire: Wire) => unknown;
  /** As soon as a new connection is a WebSocket. */
  atGreeting?: (wire: Wire) => unknown;
  /** On each link that is up. */
  onLink?: (wire: Wire) => unknown;
  /** By method or command. A Buffer is an attachment, and undefined no answer. */
  answers?: Record<string, (params: never, wire: Wire) => unknown>;
  /** It gives no sign of life of its own. */
  isMute?: boolean;
}

export interface Mock {
  /** An address, or a port's name. */
  place: string;
  turnFaulty(): void;
  close(): void;
}

function wireOf(socket: Socket, send?: Wire['send']): Wire {
  const raw = (bytes) => new Promise((sent) => socket.write(bytes, sent));
  const wire: Wire = {
    raw,
    send: send ?? raw,
    notify: (method, params) => wire.send(JSON.stringify({ jsonrpc: '2.0', method, params })),
    async forever(step, pauseMs) {
      for (let count = 0; !socket.destroyed; await (pauseMs ? sleep(pauseMs) : nextTurn()))
        await step(count++);
    },
  };
  return wire;
}

/** What every mock has: a port, and a fault that waits until it is switched on. */
async function listen(
  fault: Fault,
  scheme: string,
  serve: (now: () => Fault, linked: (wire: Wire) => void) => Server,
) {
  let current: Fault = {};
  let lastLink: Wire | undefined;
  const sockets = new Set<Socket>();
  const inner = serve(
    () => current,
    (wire) => {
      lastLink = wire;
      current.onLink?.(wire);
    },
  );
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket.on('error', () => socket.destroy()).on('close', () => sockets.delete(socket)));
    if (current.atConnection) current.atConnection(wireOf(socket.resume()));
    else inner.emit('connection', socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const drop = () => sockets.forEach((socket) => socket.destroy());
  return {
    place: `${scheme}127.0.0.1:${server.address().port}`,
    turnFaulty() {
      current = fault;
      if (fault.atConnection ?? fault.atGreeting) drop();
      else if (lastLink) fault.onLink?.(lastLink);
    },
    close: () => (server.close(), drop()),
  } satisfies Mock;
}

function onWebSocket(server: Server, take: (wire: Wire, messages: WebSocket) => void) {
  // It would compress, if the engine let it.
  new WebSocketServer({ server: server as never, perMessageDeflate: true, autoPong: false }).on(
    'connection',
    (socket, request) =>
      take(
        wireOf(request.socket, (frame) => new Promise((sent) => socket.send(frame, sent))),
        socket.on('error', () => socket.terminate()),
      ),
  );
  return server;
}

const identity = await createServerIdentity(['127.0.0.1']);
const certificateSha256 = new X509Certificate(identity.cert).fingerprint256.replaceAll(':', '').toLowerCase();
export const USAGE = { totalBytes: 11_000_000, usedBytes: 0 };
let lastId = 0;

/** The least of the management protocol that the engine needs of a sound board. */
function management(now: () => Fault, linked: (wire: Wire) => void) {
  const status = { ...STATUS, id: `02fa${String(++lastId).padStart(8, '0')}` };
  const sound = {
    hello: () => status,
    auth: () => status,
    status: () => status,
    pair: () => ({ credential: 'credential' }),
    endpoint: () => ({ address: null, certificateSha256 }),
    'files.list': () => ({ files: [], usage: USAGE }),
    'settings.get': () => ({ settings: [] }),
    subscribe(_, wire: Wire) {
      void wire.forever(
        () => now().isMute || wire.notify('telemetry', { uptimeMs: 1, logs: [], samples: [] }),
        2000,
      );
      linked(wire);
      return {};
    },
  };
  return (request: string, wire: Wire) => {
    const { id, method, params } = JSON.parse(request);
    const answer =
      now().answers?.[method] ?? (now().isMute ? () => undefined : (sound[method] ?? (() => ({}))));
    const result = answer(params as never, wire);
    if (result === undefined) return;
    const isBytes = Buffer.isBuffer(result);
    const json = JSON.stringify({ jsonrpc: '2.0', id, result: isBytes ? {} : result });
    void wire.send(
      isBytes
        ? Buffer.concat([Buffer.from(Uint32Array.of(json.length).buffer), Buffer.from(json), result])
        : json,
    );
  };
}

export const mockOverTls = (fault: Fault) =>
  listen(fault, '', (now, linked) => {
    const answer = management(now, linked);
    return onWebSocket(createHttpsServer(identity), (wire, socket) => {
      if (now().atGreeting) now().atGreeting(wire);
      else socket.on('message', (request) => answer(String(request), wire));
    });
  });

export const mockGateway = (fault: Fault) =>
  listen(fault, '', (now, linked) =>
    onWebSocket(createHttpServer(), (wire, socket) => {
      socket.on('ping', () => now().isMute || socket.pong());
      socket.on(
        'message',
        (message) => String(message) === 'hello' || now().answers?.message(null as never, wire),
      );
      // Past the time in which the engine listens for an objection.
      setTimeout(linked, 400, wire);
    }),
  );

/** Echoes each line, and prints what `run` gives for it and a prompt. */
function consoleServer(
  now: () => Fault,
  run: (line: string, wire: Wire) => unknown,
  onFrame?: (json: string, wire: Wire) => void,
) {
  return createServer((socket) => {
    const wire: Wire = wireOf(socket, (frame) => {
      const base64 = Buffer.from(frame).toString('base64');
      return wire.raw(`@mimi:${typeof frame === 'string' ? 'T' : 'B'}${base64}:${base64.length};\r\n`);
    });
    createInterface({ input: socket })
      .on('error', () => socket.destroy())
      .on('line', (typed) => {
        const line = typed.replaceAll('\b', '');
        if (line.startsWith('@mimi:'))
          return onFrame(Buffer.from(line.split(':')[1].slice(1), 'base64').toString(), wire);
        if (!now().isMute)
          void wire.raw(
            `${line}\n${run(line, wire) ?? ''}\nmimi>  `
              .replace('\n\nmimi', '\nmimi')
              .replaceAll('\n', '\r\n'),
          );
      });
  });
}

export const mockOverUsb = (fault: Fault) =>
  listen(fault, 'socket://', (now, linked) =>
    consoleServer(now, (line) => (line === 'help' ? 'pairing_revoke' : ''), management(now, linked)),
  );

export const mockStockConsole = (fault: Fault) =>
  listen(fault, 'socket://', (now, linked) => {
    const seen = new WeakSet<Wire>();
    const sound = {
      help: () => 'heap_info\nconfig_show\ntool_exec\nskill_show',
      config_show: () => `=== Current Configuration ===\n${'='.repeat(29)}`,
      heap_info: () => `Internal free: ${HEAP.internalFree} bytes\nPSRAM free: ${HEAP.psramFree} bytes`,
    };
    return consoleServer(now, (line, wire) => {
      const [command] = line.split(' ');
      if (command === 'heap_info' && !seen.has(wire) && seen.add(wire)) setImmediate(linked, wire);
      return (now().answers?.[command] ?? sound[command])?.(line as never, wire);
    });
  });

/** It has only its fault, and so is never adopted. */
export const mockLoader = (fault: Fault) =>
  listen(fault, 'socket://', () => createServer((socket) => socket.resume()));
