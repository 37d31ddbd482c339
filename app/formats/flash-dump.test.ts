import { crc32 } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { buildAppImage, buildImage } from './app-image.ts';
import { readFlashDump } from './flash-dump.ts';
import { identify } from './identify.ts';
import { OTA_STATE } from './otadata.ts';
import { buildPartitionTable, STOCK_PARTITIONS } from './partition-table.ts';

/** Two apps, versions `zero` and `one`. Like a merged image, it ends after the last. */
function flash(selections: [seq: number, state: number][] = []) {
  const bytes = Buffer.alloc(0x221000, 0xff);
  bytes.set(buildImage([{ loadAddress: 0x403c8700, data: Buffer.alloc(64) }]));
  bytes.set(buildPartitionTable(STOCK_PARTITIONS), 0x8000);
  selections.forEach(([seq, state], copy) => {
    const record = bytes.subarray(0xf000 + copy * 0x1000);
    record.writeUInt32LE(seq, 0);
    record.writeUInt32LE(state, 24);
    record.writeUInt32LE(crc32(record.subarray(0, 4), 0xffffffff), 28);
  });
  bytes.set(buildAppImage({ project: 'lamp', version: 'zero' }), 0x20000);
  bytes.set(buildAppImage({ project: 'lamp', version: 'one' }), 0x220000);
  return bytes;
}

const bootVersion = (bytes) => readFlashDump(bytes).bootApp?.image.descriptor?.version;
const { valid, aborted, invalid } = OTA_STATE;

describe('the app that would start', () => {
  // prettier-ignore
  test.each([
    ['slot 0 while nothing is selected', [], 'zero'],
    ['that of the higher sequence number', [[1, valid], [2, valid]], 'one'],
    ['whichever copy holds that number', [[3, valid], [2, valid]], 'zero'],
    ['the older one after a rollback', [[3, aborted], [2, valid]], 'one'],
    ['the older one if the newer is marked invalid', [[1, valid], [2, invalid]], 'zero'],
  ])('is %s', (_, selections, version) => {
    expect(bootVersion(flash(selections))).toBe(version);
    expect(readFlashDump(flash(selections)).problems).toEqual([]);
  });

  test('is the other one if the selected app is damaged', () => {
    const bytes = flash([[2, valid]]);
    bytes[0x220100] ^= 1;
    expect(bootVersion(bytes)).toBe('zero');
    expect(readFlashDump(bytes).problems).toEqual([expect.stringMatching(/^ota_1: The image is damaged/)]);
  });

  test('ignores a selection whose write was torn', () => {
    const bytes = flash([[2, valid]]).fill(0xff, 0xf01c, 0xf020);
    expect(bootVersion(bytes)).toBe('zero');
    expect(readFlashDump(bytes).problems).toEqual(['Copy 1 of the boot selection is damaged.']);
  });
});

test('an image that ends after its apps has no file system, and is not damaged', () => {
  expect(identify(flash())).toBe('flash');
  expect(readFlashDump(flash())).toMatchObject({ spiffs: null, nvs: { entries: [] }, problems: [] });
});

test('a dump that has lost its table is still taken for a dump', () => {
  const bytes = flash().fill(0xff, 0x8000, 0x9000);
  expect(identify(bytes)).toBe('flash');
  expect(readFlashDump(bytes).problems).toEqual(['There is no partition table.']);
});

test('a dump cut before the end of its app says that something is wrong', async () => {
  const bytes = flash();
  await fc.assert(
    fc.property(fc.nat(0x20100), (length) => {
      expect(readFlashDump(bytes.subarray(0, length)).problems).not.toEqual([]);
    }),
    { seed: 3, numRuns: 200 },
  );
});

test('other files are not taken for flash contents', () => {
  expect(identify(new Uint8Array())).toBe('unknown');
  expect(identify(Buffer.alloc(0x20000))).toBe('unknown');
  expect(identify(Buffer.alloc(0x20000, '阁楼 is the attic\n'))).toBe('unknown');
  expect(identify(Buffer.alloc(0x20000, 0xff))).toBe('blank');
});
