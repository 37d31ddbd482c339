import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import type { TcpStack } from './tcp-stack.ts';
import type { Wire } from './wire.ts';

const MAX_WAITING = 16;

/**
 * One TCP port of a board. It stays bound while the board is off, which keeps the number, and it then leaves
 * callers unanswered, as an absent host does.
 */
export class Listener {
  readonly #tcp: TcpStack;
  #waiting: Socket[] = [];
  #server: Server | null = null;
  #accept: ((wire: Wire) => void) | null = null;
  port = 0;

  constructor(tcp: TcpStack) {
    this.#tcp = tcp;
  }

  /** Port 0 is any free one. */
  async bind(host: string, port: number): Promise<void> {
    const server = createServer({ pauseOnConnect: true, allowHalfOpen: true, noDelay: true });
    server.on('connection', (socket) => this.#arrive(socket));
    await once(server.listen(port, host), 'listening');
    this.#server?.close();
    this.#server = server;
    this.#waiting = [];
    this.port = (server.address() as AddressInfo).port;
  }

  serve(accept: (wire: Wire) => void): void {
    this.#accept = accept;
    for (const socket of this.#waiting.splice(0)) accept(this.#tcp.wire(socket));
  }

  /** New callers wait for the next `serve`. */
  pause(): void {
    this.#accept = null;
  }

  close(): void {
    this.#server?.close();
  }

  #arrive(socket: Socket): void {
    this.#tcp.own(socket);
    if (this.#accept) this.#accept(this.#tcp.wire(socket));
    else if (this.#waiting.push(socket) > MAX_WAITING) this.#waiting.shift()?.destroy();
  }
}
