import { setTimeout as sleep } from 'node:timers/promises';
import { ERASED_BYTE, SECTOR_SIZE } from '../../formats/bytes.ts';
import { ERASE_BLOCK_SIZE } from '../../formats/loader-frames.ts';
import type { Counters } from '../hardware/hardware.ts';
import { TIMER_SLACK_MS } from '../hardware/delay-queue.ts';
import { PACE } from '../pace.ts';
import type { Region } from './flash-chip.ts';

/** The flash while the loader has it. Work takes effect at once, and `idle` waits out the time that it costs. */
export class NorFlash {
  readonly bytes: Buffer;
  readonly #paced: boolean;
  readonly #counters: Counters;
  readonly #changed: Region[] = [];
  #busyUntil = 0;

  constructor(bytes: Buffer, paced: boolean, counters: Counters) {
    this.bytes = bytes;
    this.#paced = paced;
    this.#counters = counters;
  }

  isChanged({ offset, size }: Region): boolean {
    return this.#changed.some((other) => other.offset < offset + size && offset < other.offset + other.size);
  }

  read(offset: number, size: number): Buffer {
    this.#counters.flashBytesRead += size;
    this.#spend(size * PACE.readPerByte);
    return this.bytes.subarray(offset, offset + size);
  }

  /** Erases whole sectors from `offset` until `until` is covered, by blocks where they fit below `limit`. */
  erase(offset: number, until: number, limit = until): number {
    let at = offset - (offset % SECTOR_SIZE);
    while (at < until) {
      const block = at % ERASE_BLOCK_SIZE === 0 && at + ERASE_BLOCK_SIZE - SECTOR_SIZE < limit;
      const size = block ? ERASE_BLOCK_SIZE : SECTOR_SIZE;
      this.bytes.fill(ERASED_BYTE, at, at + size);
      this.#change(at, size, block ? PACE.eraseBlock : PACE.eraseSector);
      at += size;
    }
    return at;
  }

  /** Writing can only clear bits. */
  write(offset: number, data: Buffer): void {
    const { bytes } = this;
    for (let at = 0; at < data.length; at++) bytes[offset + at] = (bytes[offset + at] ?? 0) & (data[at] ?? 0);
    this.#change(offset, data.length, data.length * PACE.writePerByte);
  }

  async idle(): Promise<void> {
    const wait = this.#busyUntil - performance.now();
    if (wait > TIMER_SLACK_MS) await sleep(Math.round(wait));
  }

  #change(offset: number, size: number, ms: number): void {
    this.#counters.flashWrites++;
    this.#changed.push({ offset, size });
    this.#spend(ms);
  }

  #spend(ms: number): void {
    if (this.#paced) this.#busyUntil = Math.max(this.#busyUntil, performance.now()) + ms;
  }
}
