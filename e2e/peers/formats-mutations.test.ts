import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseAppImage } from '../../app/formats/app-image.ts';
import { isErased } from '../../app/formats/bytes.ts';
import { readFlashDump } from '../../app/formats/flash-dump.ts';
import { identify } from '../../app/formats/identify.ts';
import { readNvs } from '../../app/formats/nvs.ts';
import { readOtadata } from '../../app/formats/otadata.ts';
import { parsePartitionTable } from '../../app/formats/partition-table.ts';
import { readSpiffs } from '../../app/formats/spiffs.ts';
import { fixtureNames, readFixture } from './fixtures.ts';

const seeded = { seed: 6, numRuns: 40 };
const READERS = [parseAppImage, parsePartitionTable, readOtadata, readNvs, readSpiffs, readFlashDump];

/** Most of a partition is erased, and most structure lies in the first bytes of a 256-byte page. */
function placesInUse(bytes, pageSize = 256) {
  const pages = Array.from({ length: Math.ceil(bytes.length / pageSize) }, (_, page) => page * pageSize);
  const used = pages.filter((start) => !isErased(bytes.subarray(start, start + 32)));
  return fc.nat().map((pick) => used[pick % used.length] ?? 0);
}

/** Changes the bytes in place for one check, since copying 16 MB each time would be most of the work. */
function withEdits(bytes, edits, check) {
  const before = edits.map(([at, data]) => [at, Buffer.from(bytes.subarray(at, at + data.length))]);
  for (const [at, data] of edits) Buffer.from(data).copy(bytes, at);
  try {
    check();
  } finally {
    for (const [at, data] of before) data.copy(bytes, at);
  }
}

test.each(fixtureNames())('%s, mutated and cut, gives every reader a bounded result', async (name) => {
  const { bytes } = readFixture(name);
  const place = fc
    .tuple(placesInUse(bytes), fc.nat(100))
    .map(([page, at]) => Math.min(page + at, bytes.length));
  const edits = fc.array(fc.tuple(place, fc.uint8Array({ minLength: 1, maxLength: 8 })), {
    maxLength: 200,
    size: 'max',
  });
  await fc.assert(
    fc.property(edits, fc.option(place, { freq: 2 }), (changes, cut) =>
      withEdits(bytes, changes, () => {
        const input = bytes.subarray(0, cut ?? bytes.length);
        identify(input);
        const results = READERS.map((read) => read(input));
        for (const { problems } of results) expect(problems.length).toBeLessThan(500);
        const spiffs = results.at(-1).spiffs ?? results.at(-2);
        const copies = [...spiffs.files, ...spiffs.damaged.flatMap((file) => file.copies)];
        expect(copies.reduce((sum, { data }) => sum + data.length, 0)).toBeLessThanOrEqual(input.length);
      }),
    ),
    seeded,
  );
});

test.each(['spiffs-aged', 'spiffs-edge', 'spiffs-name32'])(
  'after losing a block or its end, %s gives no wrong file and admits the loss',
  async (name) => {
    const { bytes } = readFixture(name);
    const original = new Map(readSpiffs(bytes).files.map(({ path, data }) => [path, data]));
    const check = (input) => {
      const { files, problems } = readSpiffs(input);
      expect(files.filter(({ path, data }) => !original.get(path)?.equals(data))).toEqual([]);
      expect(problems).not.toEqual([]);
    };
    await fc.assert(
      fc.property(placesInUse(bytes, 4096), fc.constantFrom(0, 0x5a, 0xff), (block, fill) => {
        withEdits(bytes, [[block, Buffer.alloc(4096, fill)]], () => check(bytes));
        check(bytes.subarray(0, block + 1000));
      }),
      seeded,
    );
  },
);

test.each(['nvs-stock', 'nvs-aged'])('%s never gives a value that was not stored', async (name) => {
  const { bytes } = readFixture(name);
  const original = readNvs(bytes).entries;
  // A stray write to flash clears bits and sets none.
  await fc.assert(
    fc.property(placesInUse(bytes), fc.nat(255), fc.nat(255), (page, at, mask) =>
      withEdits(bytes, [[page + at, [bytes[page + at] & mask]]], () => {
        expect(original).toEqual(expect.arrayContaining(readNvs(bytes).entries));
      }),
    ),
    { ...seeded, numRuns: 300 },
  );
});
