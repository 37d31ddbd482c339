import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import type { Link } from './link.ts';
import { Wire } from './wire.ts';

const MAX_WAITING = 16;

/**
 * One TCP port of a board. It stays bound while the board is off, which keeps the number, and it then leaves
 * callers unanswered, as an absent host does.
 */
export class Listener {
  readonly #link: Link;
  readonly #sockets = new Set<Socket>();
  readonly #wires = new Map<Socket, Wire>();
  #waiting: Socket[] = [];
  /** Connections that the board has forgotten, each with the bytes that it had received by then. */
  #forgotten: { socket: Socket; bytesRead: number }[] = [];
  #server: Server | null = null;
  #accept: ((wire: Wire) => void) | null = null;
  port = 0;

  constructor(link: Link) {
    this.#link = link;
  }

  /** Port 0 is any free one. Connections made to an earlier address are never answered again. */
  async bind(host: string, port: number): Promise<void> {
    const server = createServer({ pauseOnConnect: true, allowHalfOpen: true, noDelay: true });
    server.on('connection', (socket) => this.#arrive(socket));
    await once(server.listen(port, host), 'listening');
    this.#server?.close();
    this.#server = server;
    this.#waiting = [];
    this.#forgotten = [];
    this.port = (server.address() as AddressInfo).port;
  }

  serve(accept: (wire: Wire) => void): void {
    this.#accept = accept;
    // A restarted host answers any packet of a connection that it does not know with a reset.
    for (const { socket, bytesRead } of this.#forgotten.splice(0)) {
      const reset = (): void => this.#link.outbound.carry(0, () => socket.resetAndDestroy());
      if (socket.bytesRead > bytesRead || socket.readableEnded) reset();
      else socket.once('data', reset).once('end', reset);
    }
    for (const socket of this.#waiting.splice(0)) this.#hand(socket, accept);
  }

  /** New callers wait for the next `serve`. */
  pause(): void {
    this.#accept = null;
  }

  /** Forgets every connection without a word to its peer. */
  silence(): void {
    for (const [socket, wire] of this.#wires) {
      wire.silence();
      this.#forgotten.push({ socket, bytesRead: socket.bytesRead });
    }
    this.#wires.clear();
  }

  close(): void {
    this.#server?.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  #arrive(socket: Socket): void {
    this.#sockets.add(socket);
    socket.on('error', () => socket.destroy());
    socket.on('close', () => {
      this.#sockets.delete(socket);
      this.#wires.delete(socket);
    });
    if (this.#accept) this.#hand(socket, this.#accept);
    else if (this.#waiting.push(socket) > MAX_WAITING) this.#waiting.shift()?.destroy();
  }

  #hand(socket: Socket, accept: (wire: Wire) => void): void {
    const wire = new Wire(socket, this.#link);
    this.#wires.set(socket, wire);
    accept(wire);
  }
}
