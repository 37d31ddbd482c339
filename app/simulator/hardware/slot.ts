import { BLOCK_SIZE } from '../../../firmware/protocol/constants.ts';
import {
  DESCRIPTOR_HEADER_SIZE,
  DESCRIPTOR_OFFSET,
  readFleetDescriptor,
  SLOT_SIZE,
} from '../../../firmware/protocol/image.ts';
import { ESP32_S3_CHIP_ID, parseAppImage } from '../../formats/app-image.ts';
import { ERASED_BYTE } from '../../formats/bytes.ts';
import { readStockBuild, type StockBuild } from '../stock/image.ts';
import type { Shelf } from './shelf.ts';

const ERASED_BLOCK = Buffer.alloc(BLOCK_SIZE, ERASED_BYTE);

export interface SlotImage {
  digest: string;
  length: number;
  version: string;
  /** Null if it is not our firmware. */
  bundle: Buffer | null;
  /** Null if it is not stock MimiClaw. */
  stock: StockBuild | null;
}

/** What the bootloader makes of these bytes: an image, or the reason why it will not start them. */
function inspectImage(bytes: Buffer): SlotImage | string {
  const { valid, problems, chipId, digest, descriptor, length } = parseAppImage(bytes);
  if (!valid) return problems.join(' ');
  if (chipId !== ESP32_S3_CHIP_ID) return 'The image is for another chip.';
  if (!digest || !descriptor || !length) return 'The image lacks an app descriptor or a digest.';
  const start = DESCRIPTOR_OFFSET + DESCRIPTOR_HEADER_SIZE;
  const size = readFleetDescriptor(bytes)?.bundleLength;
  const bundle = size === undefined ? null : Buffer.from(bytes.subarray(start, start + size));
  return { digest, length, version: descriptor.version, bundle, stock: readStockBuild(bytes, descriptor) };
}

/** The image that boards are made with. They all share one copy. */
export interface FactoryImage extends SlotImage {
  bytes: Buffer;
}

export function toFactoryImage(bytes: Buffer): FactoryImage {
  const image = inspectImage(bytes);
  if (typeof image === 'string') throw new Error(image);
  return { ...image, bytes };
}

/** An app partition of NOR flash. Only blocks that differ from its first content take memory. */
export class Slot {
  readonly #index: number;
  readonly #shelf: Shelf;
  readonly #factory: FactoryImage;
  #image: SlotImage | string | null = null;

  /** Slot 0 starts with the factory image, and slot 1 erased. */
  constructor(index: 0 | 1, shelf: Shelf, factory: FactoryImage) {
    this.#index = index;
    this.#shelf = shelf;
    this.#factory = factory;
    const untouched = [...shelf.entries()].every(([name]) => !name.startsWith(`${index}:`));
    if (index === 0 && untouched) this.#image = factory;
  }

  image(): SlotImage | string {
    return (this.#image ??= inspectImage(this.read(0, SLOT_SIZE)));
  }

  read(offset: number, length: number): Buffer {
    const bytes = Buffer.alloc(length);
    for (const start of blocksIn(offset, length)) {
      this.#block(start).copy(bytes, Math.max(0, start - offset), Math.max(0, offset - start));
    }
    return bytes;
  }

  erase(offset: number, length: number): void {
    this.#alter(offset, Buffer.alloc(length, ERASED_BYTE), true);
  }

  /** Writing can only clear bits. */
  write(offset: number, bytes: Uint8Array): void {
    this.#alter(offset, bytes, false);
  }

  /** Takes the content of the whole slot. */
  replace(bytes: Buffer): void {
    const blockOf = (start: number): Buffer => bytes.subarray(start, start + BLOCK_SIZE);
    const changed = blocksIn(0, SLOT_SIZE).filter((start) => !blockOf(start).equals(this.#block(start)));
    this.#keep(changed.map((start) => [start, Buffer.alloc(BLOCK_SIZE, blockOf(start))]));
  }

  #alter(offset: number, bytes: Uint8Array, isErase: boolean): void {
    this.#keep(
      blocksIn(offset, bytes.length).map((start) => {
        const old = this.#block(start);
        const block = Buffer.alloc(BLOCK_SIZE, old);
        const first = Math.max(0, offset - start);
        const part = bytes.subarray(start + first - offset, start + BLOCK_SIZE - offset);
        block.set(part, first);
        if (!isErase && old !== ERASED_BLOCK) {
          for (let at = first; at < first + part.length; at++) block[at] = (block[at] ?? 0) & (old[at] ?? 0);
        }
        return [start, block];
      }),
    );
  }

  #keep(blocks: [start: number, block: Buffer][]): void {
    this.#image = null;
    this.#shelf.change(
      blocks.map(([start, block]) => {
        // Most of an update equals the factory image, so a fleet need not hold it once per board.
        const shared = [ERASED_BLOCK, this.#factoryBlock(start)].find((other) => other.equals(block));
        return [`${this.#index}:${start}`, shared ?? block];
      }),
    );
  }

  #block(start: number): Buffer {
    const written = this.#shelf.get(`${this.#index}:${start}`);
    return written ?? (this.#index === 0 ? this.#factoryBlock(start) : ERASED_BLOCK);
  }

  #factoryBlock(start: number): Buffer {
    const part = this.#factory.bytes.subarray(start, start + BLOCK_SIZE);
    return part.length === BLOCK_SIZE ? part : Buffer.concat([part, ERASED_BLOCK], BLOCK_SIZE);
  }
}

/** The offsets of the blocks that a range touches. */
function blocksIn(offset: number, length: number): number[] {
  const starts = [];
  for (let start = offset - (offset % BLOCK_SIZE); start < offset + length; start += BLOCK_SIZE) {
    starts.push(start);
  }
  return starts;
}
