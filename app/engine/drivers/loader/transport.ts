import { Transport } from 'esptool-js';
import { encodeFrame, frameDecoder } from '../../../formats/loader-frames.ts';
import { unplugged } from '../serial/port-errors.ts';
import type { Port } from '../serial/port.ts';

/** More than any answer has. A board that floods the port with frames cannot fill the memory. */
const MAX_UNREAD_FRAMES = 1024;

/** Carries esptool-js's packets over a port. Its own transport polls, and copies a packet once per byte. */
export class PortTransport extends Transport {
  readonly #port: Port;
  readonly #decode = frameDecoder();
  #frames: Buffer[] = [];
  #wake: (() => void) | undefined;
  /** No read gives up sooner. esptool-js allows some answers 100 ms, which a busy computer can miss. */
  patienceMs = 0;

  constructor(port: Port) {
    super(undefined);
    this.#port = port;
    port.events.on('close', () => this.#wake?.());
    port.events.on('data', (bytes) => {
      this.#frames = this.#frames.concat(this.#decode(bytes)).slice(-MAX_UNREAD_FRAMES);
      if (this.#frames.length > 0) this.#wake?.();
    });
  }

  override async read(timeoutMs: number): Promise<Buffer> {
    if (this.#frames.length === 0 && !this.#port.closed) {
      const { promise, resolve } = Promise.withResolvers<undefined>();
      this.#wake = () => resolve(undefined);
      // By way of an immediate, so that what has arrived while this process was busy is seen first.
      const timer = setTimeout(() => setImmediate(resolve, undefined), Math.max(timeoutMs, this.patienceMs));
      await promise;
      clearTimeout(timer);
    }
    const frame = this.#frames.shift();
    if (frame) return frame;
    throw this.#port.closed ? unplugged(this.#port.path) : new Error('The loader did not answer');
  }

  override write(packet: Uint8Array): Promise<void> {
    return this.#port.write(encodeFrame(packet));
  }

  override flushInput(): void {
    this.#frames = [];
  }

  override getVid(): number | undefined {
    return this.#port.usb?.vendorId;
  }

  override getPid(): number | undefined {
    return this.#port.usb?.productId;
  }

  override getInfo(): string {
    return this.#port.path;
  }

  /** The port is opened, read and closed by its owner. */
  override connect(): Promise<void> {
    return Promise.resolve();
  }

  override readLoop(): Promise<void> {
    return Promise.resolve();
  }

  override disconnect(): Promise<void> {
    return Promise.resolve();
  }
}
