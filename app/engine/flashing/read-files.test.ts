import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { contentOf } from '../../formats/partition-table.ts';
import { BLOCK_SIZE, ID_INDEX_BIT, listedPages, PAGE_SIZE } from '../../formats/spiffs-pages.ts';
import { buildSpiffs } from '../../formats/spiffs-writer.ts';
import { readSpiffs } from '../../formats/spiffs.ts';
import { KnownLookups } from './known-lookups.ts';
import { readFileSystem } from './read-files.ts';
import { md5Hex } from './write-parts.ts';

const BLOCKS = 200;

/** Small files, with a large deleted one behind each. */
function agedImage(sizes: [kept: number, deleted: number][]) {
  const files = sizes.flat().map((size, index) => ({
    path: `${index % 2 ? 'gone' : 'kept'}${index}`,
    data: Buffer.alloc(size, index),
    mtime: 1,
  }));
  const image = buildSpiffs(files, BLOCKS * BLOCK_SIZE, 64);
  const pages = Array.from({ length: BLOCKS }, (_, block) => listedPages(image, block)).flat();
  const gone = pages.filter(({ offset }) => image.subarray(offset, offset + 32).includes('/gone'));
  for (const { offset, id } of pages) {
    const inBlock = offset % BLOCK_SIZE;
    if (gone.some((header) => header.id === (id | ID_INDEX_BIT)))
      image.writeUInt16LE(0, offset - inBlock + (inBlock / PAGE_SIZE - 1) * 2);
  }
  return image;
}

async function readFrom(image: Buffer) {
  const flash = Buffer.alloc(image.length, 0xff);
  const asked = { reads: 0, bytes: 0 };
  const loader = {
    md5: async (region) => md5Hex(contentOf(image, region)),
    async read(regions) {
      for (const region of regions) {
        asked.reads++;
        asked.bytes += region.size;
        flash.set(contentOf(image, region), region.offset);
      }
    },
  };
  const meter = { begin: () => undefined, add: () => undefined };
  await readFileSystem({ loader, meter } as never, { offset: 0, size: image.length }, flash);
  return { ...asked, spiffs: readSpiffs(flash) };
}

test('an aged file system reads the same from a small part of its bytes', async () => {
  const sizes = fc.array(fc.tuple(fc.nat(600), fc.nat(50_000)), { minLength: 1, maxLength: 12 });
  const property = fc.asyncProperty(sizes, async (files) => {
    const image = agedImage(files);
    const { spiffs, bytes } = await readFrom(image);
    expect(spiffs.files).toHaveLength(files.length);
    expect(spiffs).toEqual(readSpiffs(image));
    expect(bytes).toBeLessThan(image.length / 20);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test('a damaged file system is called good only with the very files that reading every byte gives', async () => {
  const sound = agedImage(Array(6).fill([600, 50_000]));
  const places = Array.from({ length: BLOCKS / 2 }, (_, block) => [
    block * BLOCK_SIZE,
    ...listedPages(sound, block).map(({ offset }) => offset),
  ]).flat();
  const harm = fc.tuple(fc.constantFrom(...places), fc.nat(15), fc.constantFrom(0, 1, 0x8001, 0xffff));
  const verdicts = new Set();
  const property = fc.asyncProperty(
    fc.noBias(fc.array(harm, { minLength: 1, maxLength: 4 })),
    async (harms) => {
      const image = Buffer.from(sound);
      for (const [place, word, value] of harms) image.writeUInt16LE(value, place + word * 2);
      const { spiffs } = await readFrom(image);
      verdicts.add(spiffs.problems.length === 0);
      expect(spiffs).toEqual(readSpiffs(image));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 30 });
  expect(verdicts.size).toBe(2);
});

test('blocks that hold only deleted pages are recognised without a read each', async () => {
  expect((await readFrom(agedImage([[100, 700_000]]))).reads).toBeLessThan(BLOCKS / 8);
});

test('a lookup is known in any rotation, and lookups that never recur are not asked about', () => {
  const lookupWith = (slot: number, id: number) => {
    const lookup = Buffer.alloc(32).fill(0xff, 30);
    lookup.writeUInt16LE(id, slot * 2);
    return lookup;
  };
  const lookups = new KnownLookups();
  for (let slot = 0; slot < 4; slot++) lookups.note(lookupWith(slot, 7));
  expect([lookups.areRecurring, lookups.find(md5Hex(lookupWith(14, 7)))]).toEqual([true, lookupWith(14, 7)]);
  for (let id = 8; id < 12; id++) lookups.note(lookupWith(0, id));
  expect(lookups.areRecurring).toBe(false);
});
