import type { Socket } from 'node:net';
import type { Link } from './link.ts';
import { Wire } from './wire.ts';

/** The connections on one link, accepted and dialled, and what becomes of them when the power goes. */
export class TcpStack {
  readonly #link: Link;
  readonly #sockets = new Set<Socket>();
  readonly #wires = new Map<Socket, Wire>();
  /** Connections that the board has forgotten, each with the bytes that it had received by then. */
  readonly #forgotten = new Map<Socket, number>();

  constructor(link: Link) {
    this.#link = link;
  }

  get connectionCount(): number {
    return this.#wires.size;
  }

  /** Makes sure that the socket ends with the board, at the latest. It must allow half-open connections. */
  own(socket: Socket): void {
    this.#sockets.add(socket);
    socket.on('error', () => socket.destroy());
    socket.on('close', () => {
      for (const holder of [this.#sockets, this.#wires, this.#forgotten]) holder.delete(socket);
    });
  }

  wire(socket: Socket): Wire {
    const wire = new Wire(socket, this.#link);
    this.#wires.set(socket, wire);
    return wire;
  }

  /** Forgets every connection without a word to its peer. */
  silence(): void {
    for (const [socket, wire] of this.#wires) {
      wire.silence();
      this.#forgotten.set(socket, socket.bytesRead);
    }
    this.#wires.clear();
  }

  /** A restarted host answers any packet of a connection that it does not know with a reset. */
  resetForgotten(): void {
    for (const [socket, bytesRead] of this.#forgotten) {
      const reset = (): void =>
        this.#link.outbound.carry(0, () => {
          if (!socket.destroyed) socket.resetAndDestroy();
        });
      if (socket.bytesRead > bytesRead || socket.readableEnded) reset();
      else socket.once('data', reset).once('end', reset);
    }
    this.#forgotten.clear();
  }

  /** The board has moved, so nothing will ever answer at the old address. */
  abandonForgotten(): void {
    this.#forgotten.clear();
  }

  close(): void {
    for (const socket of this.#sockets) socket.destroy();
  }
}
