import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import type { Link } from './link.ts';

const MAX_IN_TRANSIT = 256 * 1024;
const MAX_UNREAD = 2 * 1024 * 1024;

/** The board's end of a TCP connection, as seen through its link. */
export class Wire extends Duplex {
  readonly #socket: Socket;
  readonly #link: Link;
  #inTransit = 0;
  #full = false;
  #silent = false;

  constructor(socket: Socket, link: Link) {
    super({ allowHalfOpen: false });
    this.#socket = socket;
    this.#link = link;
    socket.on('data', (chunk: Buffer) => this.#receive(chunk));
    socket.on('end', () => link.inbound.carry(0, () => this.push(null)));
    socket.on('close', () => link.inbound.carry(0, () => this.destroy()));
    socket.resume();
  }

  /** Ends this side and tells the peer nothing, as a power cut does. */
  silence(): void {
    this.#silent = true;
    this.#socket.removeAllListeners('data').resume();
    this.destroy();
  }

  override _read(): void {
    this.#full = false;
    this.#throttle();
  }

  override _write(chunk: Buffer, _encoding: string, done: () => void): void {
    this.#send(chunk.length, () => {
      if (this.#socket.writableLength > MAX_UNREAD) this.#socket.destroy();
      else this.#socket.write(chunk);
    });
    done();
  }

  override _final(done: () => void): void {
    this.#send(0, () => this.#socket.end());
    done();
  }

  override _destroy(_error: Error | null, done: () => void): void {
    this.#send(0, () => this.#socket.destroySoon());
    done();
  }

  #send(bytes: number, arrive: () => void): void {
    this.#link.outbound.carry(bytes, () => {
      if (!this.#silent) arrive();
    });
  }

  #receive(chunk: Buffer): void {
    this.#inTransit += chunk.length;
    this.#link.inbound.carry(chunk.length, () => {
      this.#inTransit -= chunk.length;
      if (this.destroyed) return;
      this.#full = !this.push(chunk);
      this.#throttle();
    });
    this.#throttle();
  }

  #throttle(): void {
    if (this.#full || this.#inTransit > MAX_IN_TRANSIT) this.#socket.pause();
    else this.#socket.resume();
  }
}
