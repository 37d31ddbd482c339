import { createInflate, type Inflate } from 'node:zlib';
import type { Region } from './flash-chip.ts';
import type { NorFlash } from './nor-flash.ts';

/** One write, from its BEGIN to its last block. The ROM erases the region first, and the stub as it goes. */
export class IncomingWrite {
  readonly #flash: NorFlash;
  readonly #end: number;
  readonly #inflate: Inflate | null;
  #inflated: Buffer[] = [];
  #at: number;
  #erasedUntil: number;

  constructor(flash: NorFlash, { offset, size }: Region, how: { compressed: boolean; eraseFirst: boolean }) {
    this.#flash = flash;
    this.#at = offset;
    this.#end = offset + size;
    this.#erasedUntil = how.eraseFirst && size > 0 ? flash.erase(offset, this.#end) : offset;
    this.#inflate = how.compressed ? createInflate({ chunkSize: 1 << 16 }) : null;
    this.#inflate?.on('data', (piece: Buffer) => this.#inflated.push(piece));
    // Reported through the callback of the write, and by `destroyed` after that.
    this.#inflate?.on('error', () => undefined);
  }

  /** What the block stands for, or null once the compressed stream is broken. */
  async unpack(block: Buffer): Promise<Buffer | null> {
    const inflate = this.#inflate;
    if (!inflate) return block;
    this.#inflated = [];
    const done = Promise.withResolvers<unknown>();
    inflate.once('error', done.resolve).write(block, done.resolve);
    const failure = await done.promise;
    inflate.off('error', done.resolve);
    return failure ? null : Buffer.concat(this.#inflated);
  }

  /** Padding beyond the announced size is dropped. */
  write(unpacked: Buffer): void {
    const data = unpacked.subarray(0, this.#end - this.#at);
    const until = this.#at + data.length;
    if (until > this.#erasedUntil) this.#erasedUntil = this.#flash.erase(this.#erasedUntil, until, this.#end);
    this.#flash.write(this.#at, data);
    this.#at = until;
  }
}
