import { ERASED_BYTE, isErased, SECTOR_SIZE } from './bytes.ts';

export const BLOCK_SIZE = SECTOR_SIZE;
export const PAGE_SIZE = 256;
export const PAGE_HEADER_SIZE = 5;

export const PAGES_PER_BLOCK = BLOCK_SIZE / PAGE_SIZE;
/** Page numbers have 16 bits. */
const MAX_BLOCKS = 0x10000 / PAGES_PER_BLOCK;
export const MAGIC_OFFSET = 252;
export const ERASE_COUNT_OFFSET = 254;
/** The ids at the start of a block, in whole words. */
export const LOOKUP_SIZE = PAGES_PER_BLOCK * 2;
const MAGIC_BASE = (0x20140529 ^ PAGE_SIZE) & 0xffff;

const ID_DELETED = 0;
const ID_FREE = 0xffff;
export const ID_INDEX_BIT = 0x8000;

/** Flags are active low, as flash can only clear bits. The mask leaves out the three unused ones. */
const FLAG_MASK = 0xc7;
export const PAGE_FLAGS = { data: 0xfc, index: 0xf8 } as const;
const LIVE_DATA = PAGE_FLAGS.data & FLAG_MASK;
const LIVE_INDEX = PAGE_FLAGS.index & FLAG_MASK;
const INDEX_BEING_DELETED = 0xb8 & FLAG_MASK;

/** The marker of a formatted block, which encodes its distance from the end. */
export function blockMarker(block: number, blocks: number): number {
  return MAGIC_BASE ^ (blocks - block);
}

/** Makes the block an empty one, as formatting leaves it. */
export function formatBlock(image: Buffer, block: number, eraseCount: number): void {
  const start = block * BLOCK_SIZE;
  image.fill(ERASED_BYTE, start, start + BLOCK_SIZE);
  image.writeUInt16LE(blockMarker(block, wholeBlocks(image)), start + MAGIC_OFFSET);
  image.writeUInt16LE(eraseCount, start + ERASE_COUNT_OFFSET);
}

/** The pages that the block's lookup lists as in use, each with the id that its header should bear. */
export function listedPages(image: Buffer, block: number): { offset: number; id: number }[] {
  const start = block * BLOCK_SIZE;
  const pages = [];
  for (let slot = 1; slot < PAGES_PER_BLOCK; slot++) {
    const id = image.readUInt16LE(start + (slot - 1) * 2);
    if (id !== ID_FREE && id !== ID_DELETED) pages.push({ offset: start + slot * PAGE_SIZE, id });
  }
  return pages;
}

/** No page of the block has been used since it was erased. */
export function isUnusedBlock(image: Buffer, block: number): boolean {
  return isErased(image.subarray(block * BLOCK_SIZE, block * BLOCK_SIZE + LOOKUP_SIZE));
}

export interface Geometry {
  /** As formatted. Bytes that are cut off hold fewer. */
  blocks: number;
  /** Blocks whose marker agrees with that. */
  markedBlocks: number;
}

/** What the lookup pages say about one file id. */
export interface ObjectPages {
  /** Live index pages by span, in flash order. Span 0 is the file's header. A power cut can leave two of a span. */
  indexes: Map<number, Buffer[]>;
  dataPages: number;
  beingDeleted: boolean;
}

/** Each block's marker encodes its distance from the end, so the blocks vote on the size. Null: not SPIFFS. */
export function findGeometry(image: Buffer): Geometry | null {
  const votes = new Map<number, number>();
  let best: Geometry = { blocks: 0, markedBlocks: 0 };
  for (let block = 0; block < wholeBlocks(image); block++) {
    const remaining = image.readUInt16LE(block * BLOCK_SIZE + MAGIC_OFFSET) ^ MAGIC_BASE;
    const blocks = block + remaining;
    if (remaining === 0 || blocks > MAX_BLOCKS) continue;
    const markedBlocks = (votes.get(blocks) ?? 0) + 1;
    votes.set(blocks, markedBlocks);
    if (markedBlocks > best.markedBlocks) best = { blocks, markedBlocks };
  }
  // Two markers can agree by chance in other data.
  return best.markedBlocks >= 3 ? best : null;
}

export function wholeBlocks(image: Buffer): number {
  return Math.min(Math.floor(image.length / BLOCK_SIZE), MAX_BLOCKS);
}

/** A page counts only if its block's lookup and its own header agree that it is live: stale copies abound. */
export function scanObjects(image: Buffer): Map<number, ObjectPages> {
  const objects = new Map<number, ObjectPages>();
  const objectOf = (id: number): ObjectPages => {
    const object = objects.get(id) ?? { indexes: new Map(), dataPages: 0, beingDeleted: false };
    objects.set(id, object);
    return object;
  };
  for (let block = 0; block < wholeBlocks(image); block++) {
    for (const { offset, id: listedId } of listedPages(image, block)) {
      if (image.readUInt16LE(offset) !== listedId) continue;
      const object = objectOf(listedId & ~ID_INDEX_BIT);
      const flags = image.readUInt8(offset + 4) & FLAG_MASK;
      if ((listedId & ID_INDEX_BIT) === 0) {
        if (flags === LIVE_DATA) object.dataPages++;
      } else if (flags === INDEX_BEING_DELETED) {
        object.beingDeleted = true;
      } else if (flags === LIVE_INDEX) {
        const span = image.readUInt16LE(offset + 2);
        const copies = object.indexes.get(span) ?? [];
        copies.push(image.subarray(offset, offset + PAGE_SIZE));
        object.indexes.set(span, copies);
      }
    }
  }
  return objects;
}

export function isDataPage(image: Buffer, page: number, id: number, span: number): boolean {
  const offset = page * PAGE_SIZE;
  return (
    page % PAGES_PER_BLOCK !== 0 &&
    offset + PAGE_SIZE <= image.length &&
    image.readUInt16LE(offset) === id &&
    image.readUInt16LE(offset + 2) === span &&
    (image.readUInt8(offset + 4) & FLAG_MASK) === LIVE_DATA
  );
}
