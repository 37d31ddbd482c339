import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { identify } from './identify.ts';
import { readSpiffs } from './spiffs.ts';

const seeded = { seed: 5, numRuns: 100 };
const BLOCKS = 64;

/** Lays files out page after page, and gives the page numbers of each, so that a test can damage them. */
function layOut(files: [string, Buffer][], nameLength = 64) {
  const bytes = Buffer.alloc(BLOCKS * 4096, 0xff);
  for (let block = 0; block < BLOCKS; block++)
    bytes.writeUInt16LE(0x0429 ^ (BLOCKS - block), block * 4096 + 252);
  const lookupOf = (page) => (page >> 4) * 4096 + ((page & 15) - 1) * 2;
  let last = 0;
  const allocate = (id, span, flags) => {
    last += last % 16 === 15 ? 2 : 1;
    bytes.writeUInt16LE(id, lookupOf(last));
    bytes.writeUInt16LE(id, last * 256);
    bytes.writeUInt16LE(span, last * 256 + 2);
    bytes[last * 256 + 4] = flags;
    return last;
  };
  const pages = files.map(([path, content], number) => {
    const id = number + 1;
    const indexes = [allocate(id | 0x8000, 0, 0xf8)];
    const header = bytes.subarray(last * 256).fill(0, 13, 17 + nameLength);
    if (content.length > 0) header.writeUInt32LE(content.length, 8);
    header.write(`/${path}`, 13);
    header.writeUInt32LE(1000 + number, 13 + nameLength);
    let slot = last * 256 + 17 + nameLength;
    const data = Array.from({ length: Math.ceil(content.length / 251) }, (_, span) => {
      if (slot + 2 > (indexes.at(-1) + 1) * 256) {
        indexes.push(allocate(id | 0x8000, indexes.length, 0xf8));
        slot = last * 256 + 8;
      }
      slot = bytes.writeUInt16LE(allocate(id, span, 0xfc), slot);
      bytes.set(content.subarray(span * 251, (span + 1) * 251), last * 256 + 5);
      return last;
    });
    return { indexes, data };
  });
  const unlist = (page) => bytes.writeUInt16LE(0, lookupOf(page));
  const markDeleted = (page) => (bytes[page * 256 + 4] &= 0x7f);
  return { bytes, pages, unlist, markDeleted };
}

const text = (size) => Buffer.alloc(size, `${size} bytes of 记忆 `);
const summary = (files) => files.map(({ path, data }) => [path, data.toString('latin1')]);
// Sizes at which a file needs one more index page, under each name length.
const size = fc.oneof(
  fc.nat(600),
  fc.constantFrom(87 * 251, 87 * 251 + 1, 103 * 251, 103 * 251 + 1, 212 * 251),
);

test.each([32, 64])('files read back when the name length is %i', async (nameLength) => {
  const path = fc
    .string({
      unit: fc.constantFrom('a', '.', '/', '记'),
      minLength: 1,
      maxLength: nameLength - 2,
      size: 'max',
    })
    .filter((name) => Buffer.byteLength(name) <= nameLength - 2);
  const files = fc.uniqueArray(fc.tuple(path, size.map(text)), {
    selector: ([name]) => name,
    minLength: 1,
    maxLength: 4,
  });
  await fc.assert(
    fc.property(files, (stored) => {
      const { bytes } = layOut(stored, nameLength);
      const read = readSpiffs(bytes);
      expect(read).toMatchObject({ nameLength, problems: [] });
      const expected = stored.map(([name, data]) => ({ path: name, data }));
      expect(summary(read.files)).toEqual(summary(expected.toSorted((a, b) => (a.path < b.path ? -1 : 1))));
      expect(identify(bytes)).toBe('spiffs');
    }),
    seeded,
  );
});

test('a file that has lost any one page is reported, and its neighbour stays whole', async () => {
  await fc.assert(
    fc.property(fc.nat(), (pick) => {
      const { bytes, pages, markDeleted } = layOut([
        ['big', text(25_000)],
        ['small', text(10)],
      ]);
      const all = [...pages[0].indexes, ...pages[0].data];
      markDeleted(all[pick % all.length]);
      const { files, damaged, problems } = readSpiffs(bytes);
      expect(files.map(({ path }) => path)).toEqual(['small']);
      expect(problems).toHaveLength(1);
      for (const { data } of damaged.flatMap(({ copies }) => copies)) {
        expect(data.equals(text(25_000).subarray(0, data.length))).toBe(true);
      }
    }),
    seeded,
  );
});

test.each(['unlist', 'markDeleted'])(
  'a stale copy is ignored once a cut deletion has done only "%s"',
  (step) => {
    const image = layOut([
      ['note', text(10)],
      ['note', text(20)],
    ]);
    [...image.pages[0].indexes, ...image.pages[0].data].forEach(image[step]);
    expect(readSpiffs(image.bytes)).toMatchObject({ files: [{ data: text(20), mtime: 1001 }], problems: [] });
  },
);

test('a name listed twice is damage, with both readings kept', () => {
  expect(
    readSpiffs(
      layOut([
        ['note', text(10)],
        ['note', text(20)],
      ]).bytes,
    ),
  ).toMatchObject({
    files: [],
    damaged: [{ path: 'note', damage: 'listed-twice', copies: [{ data: text(10) }, { data: text(20) }] }],
  });
});

test('a file whose deletion was cut short is gone, and no damage', () => {
  const { bytes, pages } = layOut([['note', text(600)]]);
  bytes[pages[0].indexes[0] * 256 + 4] &= ~0x40;
  expect(readSpiffs(bytes)).toMatchObject({ files: [], problems: [] });
});

test('a size of gigabytes takes no more memory than the pages that are there', () => {
  const { bytes, pages } = layOut([['note', text(300)]]);
  bytes.writeUInt32LE(0xfffffff0, pages[0].indexes[0] * 256 + 8);
  expect(readSpiffs(bytes).problems).toEqual(['note is damaged: only 502 of 4294967280 bytes can be read.']);
});

test('a partition that is cut off gives the files before the cut', () => {
  const { bytes } = layOut([
    ['early', text(300)],
    ['late', text(40_000)],
  ]);
  const { files, problems } = readSpiffs(bytes.subarray(0, 5 * 4096 + 100));
  expect(files.map(({ path }) => path)).toEqual(['early']);
  expect(problems).toEqual([
    expect.stringContaining('after 5 of 64 blocks'),
    expect.stringMatching(/^late is/),
  ]);
});

test('an erased block is reported, as whole files may have been in it', () => {
  const { bytes } = layOut([['note', text(300)]]);
  expect(readSpiffs(bytes.fill(0xff, 0, 4096)).problems).toEqual([
    expect.stringMatching(/^1 block is erased/),
  ]);
});
