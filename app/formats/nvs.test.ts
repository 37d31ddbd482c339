import { crc32 } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { identify } from './identify.ts';
import { readNvs } from './nvs.ts';

const seeded = { seed: 4, numRuns: 200 };
const crc = (...parts) => crc32(Buffer.concat(parts), 0xffffffff);

function item(namespace, type, key, fill, { data = Buffer.alloc(0), chunk = 0xff } = {}) {
  const span = 1 + Math.ceil(data.length / 32);
  const bytes = Buffer.alloc(span * 32, 0xff).fill(0, 8, 24);
  bytes.set([namespace, type, span, chunk]);
  bytes.write(key, 8);
  fill(bytes.subarray(24));
  bytes.set(data, 32);
  bytes.writeUInt32LE(crc(bytes.subarray(0, 4), bytes.subarray(8, 32)), 4);
  return bytes;
}

function withData(type, key, data, chunk?) {
  const fill = (value) => {
    value.writeUInt16LE(data.length);
    value.writeUInt32LE(crc(data), 4);
  };
  return item(1, type, key, fill, { data, chunk });
}

const namespace = item(0, 0x01, 'app', (value) => value.writeUInt8(1));
const text = (key, value) => withData(0x21, key, Buffer.from(`${value}\0`));
const chunk = (number, value) => withData(0x42, 'blob', Buffer.from(value), number);
const blobIndex = (size, count, first) =>
  item(1, 0x48, 'blob', (value) => value.set([size, 0, 0, 0, count, first]));

function page(seq, items, marked = Infinity) {
  const bytes = Buffer.alloc(4096, 0xff);
  const entries = Buffer.concat(items);
  bytes.writeUInt32LE(0xfffffffc, 0);
  bytes.writeUInt32LE(seq, 4);
  bytes[8] = 0xfe;
  bytes.writeUInt32LE(crc(bytes.subarray(4, 28)), 28);
  for (let index = 0; index < Math.min(marked, entries.length / 32); index++) {
    bytes[32 + (index >> 2)] &= ~(1 << ((index & 3) * 2));
  }
  bytes.set(entries, 64);
  return bytes;
}

const valuesOf = (bytes) => Object.fromEntries(readNvs(bytes).entries.map(({ key, value }) => [key, value]));
const value = fc.string({ unit: 'grapheme', maxLength: 20 }).filter((string) => !string.includes('\0'));
const writes = fc.array(fc.tuple(fc.constantFrom('a', 'b', 'fifteen_chars_k'), value), { maxLength: 8 });

test('the last write of a key wins, wherever its page lies', async () => {
  await fc.assert(
    fc.property(writes, fc.nat(), (history, turn) => {
      const pages = [page(0, [namespace]), ...history.map((write, at) => page(at + 1, [text(...write)]))];
      const cut = turn % pages.length;
      const bytes = Buffer.concat([Buffer.alloc(4096, 0xff), ...pages.slice(cut), ...pages.slice(0, cut)]);
      expect(valuesOf(bytes)).toEqual(Object.fromEntries(history));
      expect(identify(bytes)).toBe('nvs');
    }),
    seeded,
  );
});

test('a changed bit never gives a wrong value', async () => {
  const stored = { ssid: 'Attic 阁楼', key: 'k'.repeat(70) };
  const items = [namespace, ...Object.entries(stored).map((entry) => text(...entry))];
  await fc.assert(
    fc.property(fc.nat(64 + 7 * 32), fc.nat(7), (at, bit) => {
      const bytes = page(0, items);
      bytes[at] ^= 1 << bit;
      expect(stored).toMatchObject(valuesOf(bytes));
      const markedAsErased = at >= 32 && at < 64;
      if (readNvs(bytes).problems.length === 0 && !markedAsErased) expect(valuesOf(bytes)).toEqual(stored);
    }),
    { ...seeded, numRuns: 1000 },
  );
});

test('a write cut before all its entries were marked leaves the old value', () => {
  const bytes = page(0, [namespace, text('key', 'old'), text('key', 'n'.repeat(70))], 5);
  expect(readNvs(bytes)).toMatchObject({ entries: [{ value: 'old' }], problems: [] });
});

test('a blob is the chunks that its index names, not those of an unfinished write', () => {
  const first = page(0, [namespace, chunk(0, 'he')]);
  const second = page(1, [chunk(1, 'llo'), blobIndex(5, 2, 0), chunk(128, 'new')]);
  expect(valuesOf(Buffer.concat([first, second]))).toEqual({ blob: Buffer.from('hello') });
});

test('a blob that lacks a chunk is named, and not given in part', () => {
  expect(readNvs(page(0, [namespace, chunk(0, 'he'), blobIndex(5, 2, 0)]))).toEqual({
    entries: [],
    problems: ['The setting app/blob lacks part of its data.'],
  });
});

test('settings whose namespace was on a damaged page are counted', () => {
  const bytes = Buffer.concat([page(0, [namespace]).fill(0, 28, 32), page(1, [text('key', 'value')])]);
  expect(readNvs(bytes).problems).toEqual([
    '1 page is damaged in the settings.',
    '1 setting belongs to no namespace.',
  ]);
});
