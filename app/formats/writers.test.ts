import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeFrame, frameDecoder } from './loader-frames.ts';
import { buildNvs } from './nvs-writer.ts';
import { readNvs } from './nvs.ts';
import { buildOtadata, readOtadata } from './otadata.ts';
import { buildSpiffs, fitsName } from './spiffs-writer.ts';
import { readSpiffs } from './spiffs.ts';

const seeded = { seed: 11, numRuns: 60 };
const SPIFFS_SIZE = 128 * 4096;
const NVS_SIZE = 0x6000;
const plain = (rows) => JSON.stringify(rows, (_, value) => (typeof value === 'bigint' ? `${value}` : value));

const path = fc.string({ unit: fc.constantFrom(...'ab/._记忆é'), minLength: 1, maxLength: 30 });
// Around the sizes at which a file needs another page or another index page.
const size = fc.oneof(
  fc.nat(600),
  fc.tuple(fc.constantFrom(87, 103, 211, 227), fc.nat(2)).map(([pages, more]) => pages * 251 - 1 + more),
);
const fileSystem = fc
  .tuple(
    fc.constantFrom(32, 64),
    fc.uniqueArray(fc.tuple(path, size, fc.nat()), { selector: ([name]) => name, maxLength: 6 }),
  )
  .map(([nameLength, rows]) => ({
    nameLength,
    files: rows
      .filter(([name]) => fitsName(name, nameLength))
      .map(([name, length, mtime]) => ({ path: name, data: Buffer.alloc(length, `${name}${mtime}`), mtime }))
      .sort((a, b) => (a.path < b.path ? -1 : 1)),
  }));

const blob = (length) => Buffer.alloc(length, `${length} bytes`);
const value = fc.oneof(
  ...[8, 16, 32].flatMap((bits) => [
    fc.record({ type: fc.constant(`u${bits}`), value: fc.integer({ min: 0, max: 2 ** bits - 1 }) }),
    fc.record({ type: fc.constant(`i${bits}`), value: fc.integer({ min: -(2 ** (bits - 1)), max: 127 }) }),
  ]),
  fc.record({ type: fc.constant('u64'), value: fc.bigInt(0n, 2n ** 64n - 1n) }),
  fc.record({ type: fc.constant('i64'), value: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n) }),
  fc.record({
    type: fc.constant('string'),
    value: fc.string({ unit: fc.constantFrom(...'a "阁楼'), maxLength: 200 }),
  }),
  fc.record({ type: fc.constant('blob'), value: fc.nat(5000).map(blob) }),
);
const settings = fc
  .uniqueArray(fc.tuple(fc.constantFrom('a', 'b_config'), fc.stringMatching(/^[a-z_]{1,15}$/), value), {
    selector: ([namespace, key]) => `${namespace}/${key}`,
    maxLength: 8,
  })
  .map((rows) => rows.map(([namespace, key, typed]) => ({ namespace, key, ...typed })));

test('files read back as written, under either name length', async () => {
  const property = fc.property(fileSystem, ({ files, nameLength }) => {
    const read = readSpiffs(buildSpiffs(files, SPIFFS_SIZE, nameLength));
    const text = (list) => list.map((file) => ({ ...file, data: file.data.toString('latin1') }));
    expect(read).toMatchObject({ problems: [], nameLength: files.length > 0 ? nameLength : null });
    expect(text(read.files)).toEqual(text(files));
  });
  await fc.assert(property, seeded);
});

test('settings of every type read back as written', async () => {
  const property = fc.property(settings, (entries) => {
    const read = readNvs(buildNvs(entries, 4 * NVS_SIZE));
    expect(read.problems).toEqual([]);
    expect(read.entries.map(plain).sort()).toEqual(entries.map(plain).sort());
  });
  await fc.assert(property, seeded);
});

test('a setting whose bytes were changed is reported, never read wrong', async () => {
  const entries = [{ namespace: 'wifi_config', key: 'ssid', type: 'string', value: '阁楼'.repeat(5) + 'x' }];
  const property = fc.property(
    fc.integer({ min: 64, max: 159 }),
    fc.integer({ min: 1, max: 255 }),
    (at, flip) => {
      const image = buildNvs(entries, NVS_SIZE);
      image[at] ^= flip;
      expect(readNvs(image)).toMatchObject({
        entries: [],
        problems: expect.arrayContaining([expect.any(String)]),
      });
    },
  );
  await fc.assert(property, seeded);
});

test('what does not fit is refused, not cut', () => {
  const file = (name, length) => [{ path: name, data: Buffer.alloc(length), mtime: 0 }];
  expect(() => buildSpiffs(file('记'.repeat(10) + 'x', 1), SPIFFS_SIZE, 32)).toThrow('longer than 31 bytes');
  expect(() => buildSpiffs(file('a', SPIFFS_SIZE), SPIFFS_SIZE, 64)).toThrow('do not fit');
  const setting = (type, content) => [{ namespace: 'a', key: 'b', type, value: content }];
  expect(() => buildNvs(setting('string', 'x'.repeat(4000)), NVS_SIZE)).toThrow('too long');
  expect(() => buildNvs(setting('blob', blob(20_100)), NVS_SIZE)).toThrow('do not fit');
});

test.each([0, 1])('otadata selects slot %i', (slot) => {
  expect(readOtadata(buildOtadata(slot))).toMatchObject({ selected: true, bootSlot: slot, problems: [] });
});

test('loader frames survive any split of the stream', async () => {
  const packet = fc.array(fc.constantFrom(0xc0, 0xdb, 0xdc, 0xdd, 0), { minLength: 1 });
  const property = fc.property(fc.array(packet), fc.nat(40), (packets, cut) => {
    const stream = Buffer.concat(packets.map((bytes) => encodeFrame(Buffer.from(bytes))));
    const frames = [stream.subarray(0, cut), stream.subarray(cut)].flatMap(frameDecoder());
    expect(frames.map((frame) => [...frame])).toEqual(packets);
  });
  await fc.assert(property, seeded);
});
