import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { TLSSocket } from 'node:tls';
import { type WebSocket, WebSocketServer } from 'ws';
import type { ServerName } from '../../../firmware/core/host.ts';
import { MAX_MESSAGE_BYTES } from '../../../firmware/protocol/constants.ts';
import type { Hardware } from '../hardware/hardware.ts';
import type { Wire } from '../hardware/wire.ts';
import { PACE } from '../pace.ts';

const HANDSHAKE_TIMEOUT_MS = 30_000;

type Accept = (socket: WebSocket, request: IncomingMessage) => void;

// One parser of handshakes serves every board. It never listens: connections are handed to it.
const accepting = new WeakMap<Duplex, Accept>();
const upgrader = new WebSocketServer({
  noServer: true,
  clientTracking: false,
  maxPayload: MAX_MESSAGE_BYTES,
});
const parser = createServer((_request, response) => response.writeHead(426, { connection: 'close' }).end());
parser.on('upgrade', (request, stream, head) => {
  upgrader.handleUpgrade(request, stream, head, (socket) => accepting.get(stream)?.(socket, request));
});

async function secure(hardware: Hardware, wire: Wire): Promise<Duplex> {
  // A caller that only checks the port costs a board no handshake, and should cost its stand-in no key.
  await once(wire, 'readable');
  if (wire.readableLength === 0) throw new Error('The caller said nothing.');
  const delay = hardware.options.paced ? sleep(PACE.tlsHandshake) : undefined;
  const secureContext = await hardware.secureContext();
  await delay;
  if (wire.destroyed) throw new Error('The caller has gone.');
  return new TLSSocket(wire, { isServer: true, secureContext });
}

/** Takes a new connection through TLS, where the server has it, and the WebSocket handshake. */
export async function handshake(
  hardware: Hardware,
  server: ServerName,
  wire: Wire,
  accept: Accept,
): Promise<void> {
  const deadline = setTimeout(() => wire.destroy(), HANDSHAKE_TIMEOUT_MS).unref();
  try {
    const stream = server === 'management' ? await secure(hardware, wire) : wire;
    stream.on('error', () => wire.destroy());
    accepting.set(stream, (socket, request) => {
      clearTimeout(deadline);
      accepting.delete(stream);
      accept(socket, request);
    });
    parser.emit('connection', stream);
  } catch {
    wire.destroy();
  }
}
