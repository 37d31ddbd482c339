import { ERASED_BYTE } from '../../formats/bytes.ts';
import { contentOf } from '../../formats/partition-table.ts';
import {
  BLOCK_SIZE,
  blockMarker,
  ERASE_COUNT_OFFSET,
  formatBlock,
  isUnusedBlock,
  listedPages,
  LOOKUP_SIZE,
  MAGIC_OFFSET,
  PAGE_SIZE,
  wholeBlocks,
} from '../../formats/spiffs-pages.ts';
import { readSpiffs } from '../../formats/spiffs.ts';
import { type Region, split } from '../drivers/loader/read-flash.ts';
import type { Session } from './job.ts';
import { KnownLookups } from './known-lookups.ts';
import { md5Hex } from './write-parts.ts';

const WINDOW_SIZE = 32 * BLOCK_SIZE;
/** A gap this small crosses USB in less time than asking for the next piece takes. */
const CHEAP_GAP = 3 * PAGE_SIZE;
const UNWRITTEN = 0xffff;

/**
 * Reads a SPIFFS partition into `flash`, which must be erased there: the lookup of each block, and the pages
 * that it lists. Runs of unused blocks show by their MD5. If anything is amiss, every byte is read instead.
 */
export async function readFileSystem(
  { loader, meter }: Session,
  partition: Region,
  flash: Buffer,
): Promise<void> {
  const image = contentOf(flash, partition);
  const offsetOf = (block: number): number => partition.offset + block * BLOCK_SIZE;
  const inUse: Region[] = [];
  const lookups = new KnownLookups();
  let sound = true;
  /** How the last block looked, if it was unused: the next ones are likely the same. */
  let unusedAs: number | 'erased' | null = 'erased';

  meter.begin('reading', partition.size);
  for (const window of split(partition, WINDOW_SIZE)) {
    const first = (window.offset - partition.offset) / BLOCK_SIZE;
    const blocks = Array.from({ length: window.size / BLOCK_SIZE }, (_, index) => first + index);
    const last = first + blocks.length - 1;
    if (typeof unusedAs === 'number') for (const block of blocks) formatBlock(image, block, unusedAs);
    if (unusedAs === null || (await loader.md5(window)) !== md5Hex(contentOf(flash, window))) {
      // Only the last block's marker is read. Any that is made up is overwritten if the whole must be read.
      for (const block of blocks) formatBlock(image, block, 0);
      let unread: Region[] = [];
      for (const block of blocks) {
        const lookup = { offset: offsetOf(block), size: LOOKUP_SIZE };
        const worthAsking = block !== last && lookups.areRecurring && !isNear(unread.at(-1), lookup);
        const known = worthAsking && lookups.find(await loader.md5(lookup));
        if (known) flash.set(known, lookup.offset);
        else {
          await loader.read(joinNear([...unread, block === last ? pageAt(lookup.offset) : lookup]), flash);
          unread = [];
        }
        lookups.note(contentOf(flash, lookup));
        unread.push(...listedPages(image, block).map(({ offset }) => pageAt(partition.offset + offset)));
      }
      await loader.read(joinNear(unread), flash);
      const pages = blocks.flatMap((block) => listedPages(image, block));

      const marked =
        flash.readUInt16LE(offsetOf(last) + MAGIC_OFFSET) === blockMarker(last, wholeBlocks(image));
      sound &&=
        marked && pages.every(({ offset, id }) => [id, UNWRITTEN].includes(image.readUInt16LE(offset)));
      unusedAs =
        marked && isUnusedBlock(image, last) ? flash.readUInt16LE(offsetOf(last) + ERASE_COUNT_OFFSET) : null;
      inUse.push(window);
    }
    if (!sound) {
      inUse.push({ offset: offsetOf(last + 1), size: partition.size - (last + 1) * BLOCK_SIZE });
      break;
    }
    meter.add(window.size);
  }
  if (sound && readSpiffs(image).problems.length === 0) return;
  await readUnlessErased({ loader, meter }, inUse, flash);
}

/** Erased ranges show by their MD5, and are not sent. */
export async function readUnlessErased(
  { loader, meter }: Pick<Session, 'loader' | 'meter'>,
  regions: Region[],
  flash: Buffer,
): Promise<void> {
  const windows = regions.flatMap((region) => split(region, WINDOW_SIZE));
  meter.begin(
    'reading',
    windows.reduce((sum, { size }) => sum + size, 0),
  );
  for (const window of windows) {
    const erased = contentOf(flash, window).fill(ERASED_BYTE);
    if ((await loader.md5(window)) !== md5Hex(erased)) await loader.read([window], flash);
    meter.add(window.size);
  }
}

function pageAt(offset: number): Region {
  return { offset, size: PAGE_SIZE };
}

function isNear(before: Region | undefined, { offset }: Region): boolean {
  return before !== undefined && offset - (before.offset + before.size) <= CHEAP_GAP;
}

function joinNear(pieces: Region[]): Region[] {
  const regions: Region[] = [];
  for (const { offset, size } of pieces) {
    const last = regions.at(-1);
    if (last && isNear(last, { offset, size })) last.size = offset + size - last.offset;
    else regions.push({ offset, size });
  }
  return regions;
}
