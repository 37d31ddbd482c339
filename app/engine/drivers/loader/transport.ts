import { Transport } from 'esptool-js';
import type { FleetError } from '../../../api/errors.ts';
import { encodeFrame, frameDecoder } from '../../../formats/loader-frames.ts';
import { unplugged } from '../serial/port-errors.ts';
import type { Port } from '../serial/port.ts';
import { floodFault, Traffic } from '../traffic.ts';

/** More than any answer has. A board that floods the port with frames cannot fill the memory. */
const MAX_UNREAD_FRAMES = 1024;

/** Carries esptool-js's packets over a port. Its own transport polls, and copies a packet once per byte. */
export class PortTransport extends Transport {
  readonly #port: Port;
  readonly #decode = frameDecoder();
  readonly #traffic = new Traffic();
  #fault: FleetError | null = null;
  #frames: Buffer[] = [];
  #wake: (() => void) | undefined;
  /** No read gives up sooner. esptool-js allows some answers 100 ms, which a busy computer can miss. */
  patienceMs = 0;

  constructor(port: Port) {
    super(undefined);
    this.#port = port;
    port.events.on('close', () => this.#wake?.());
    port.events.on('data', (bytes) => {
      if (this.#fault) return;
      const frames = this.#decode(bytes);
      this.#frames = this.#frames.concat(frames).slice(-MAX_UNREAD_FRAMES);
      if (!this.#traffic.admits(bytes.length, frames.length)) {
        [this.#fault, this.#frames] = [floodFault(), []];
        void port.close();
      }
      if (this.#frames.length > 0) this.#wake?.();
    });
  }

  /** Why the port has closed. */
  get loss(): FleetError {
    return this.#fault ?? unplugged(this.#port.path);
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
    if (!frame) throw this.#port.closed ? this.loss : new Error('The loader did not answer');
    // On the wire, each byte may have been escaped.
    this.#traffic.excuse(2 * frame.length);
    return frame;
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
