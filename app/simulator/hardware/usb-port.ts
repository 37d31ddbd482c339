import { PACE } from '../pace.ts';
import { Link } from './link.ts';
import { Listener } from './listener.ts';
import { TcpStack } from './tcp-stack.ts';
import type { Wire } from './wire.ts';

/** A cable means possession, so the port is never offered beyond this computer. */
const HOST = '127.0.0.1';

/** The board's USB socket, as a TCP port. Like a bridge chip's port, it stays open across resets. */
export class UsbPort {
  readonly #tcp: TcpStack;
  readonly #listener: Listener;
  readonly #computers = new Set<Wire>();
  /** Whatever runs on the board now. Input is lost while nothing does. */
  onInput: ((bytes: Buffer) => void) | null = null;
  /** Sees input first, and keeps it from the firmware by returning true. */
  intercept: ((bytes: Buffer, computer: Wire) => boolean) | null = null;
  #pluggedIn = true;

  constructor(paced: boolean) {
    this.#tcp = new TcpStack(new Link(paced ? PACE.usb : null));
    this.#listener = new Listener(this.#tcp);
    this.#listener.serve((wire) => {
      if (!this.#pluggedIn) return void wire.destroy();
      this.#computers.add(wire);
      wire.on('data', (bytes: Buffer) => {
        if (!this.intercept?.(bytes, wire)) this.onInput?.(bytes);
      });
      wire.on('close', () => this.#computers.delete(wire));
    });
  }

  get port(): number {
    return this.#listener.port;
  }

  /** As esptool names such a port. */
  get name(): string {
    return `socket://${HOST}:${this.port}`;
  }

  bind(port: number): Promise<void> {
    return this.#listener.bind(HOST, port);
  }

  write(bytes: Uint8Array | string): void {
    for (const wire of this.#computers) if (wire.writable) wire.write(bytes);
  }

  unplug(): void {
    this.#pluggedIn = false;
    for (const wire of this.#computers) wire.destroy();
  }

  plugIn(): void {
    this.#pluggedIn = true;
  }

  close(): void {
    this.#listener.close();
    this.#tcp.close();
  }
}
