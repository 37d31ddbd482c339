import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildAppImage, buildImage, parseAppImage } from './app-image.ts';
import { identify } from './identify.ts';

const seeded = { seed: 1, numRuns: 200 };
const name = fc.string({ unit: 'grapheme-ascii', maxLength: 31 }).filter((text) => !text.includes('\0'));
const segment = fc.record({ loadAddress: fc.nat(0xffffffff), data: fc.uint8Array({ maxLength: 80 }) });
const content = fc.record({
  project: name,
  version: name,
  afterDescriptor: fc.uint8Array({ maxLength: 80 }),
  segments: fc.array(segment, { maxLength: 15 }),
});

test('a built app reads back, with the caller’s bytes at 0x120', async () => {
  await fc.assert(
    fc.property(content, ({ project, version, afterDescriptor, segments }) => {
      const bytes = buildAppImage({ project, version, afterDescriptor, segments });
      const image = parseAppImage(bytes);
      expect(image).toMatchObject({
        valid: true,
        problems: [],
        chip: 'ESP32-S3',
        length: bytes.length,
        digest: bytes.subarray(-32).toString('hex'),
        descriptor: { project, version },
      });
      expect([...bytes.subarray(0x120, 0x120 + afterDescriptor.length)]).toEqual([...afterDescriptor]);
      expect(image.segments.slice(1).map((read) => read.loadAddress)).toEqual(
        segments.map((s) => s.loadAddress),
      );
      expect(identify(bytes)).toBe('app');
    }),
    seeded,
  );
});

test('an image cut anywhere is invalid, and says so', async () => {
  await fc.assert(
    fc.property(content, fc.nat(), (app, at) => {
      const bytes = buildAppImage(app);
      const { valid, problems } = parseAppImage(bytes.subarray(0, at % bytes.length));
      expect(valid).toBe(false);
      expect(problems.join()).toMatch(/cut off|does not begin/);
    }),
    seeded,
  );
});

test('a changed bit anywhere leaves no matching digest', async () => {
  await fc.assert(
    fc.property(content, fc.nat(), fc.nat(7), (app, at, bit) => {
      const bytes = buildAppImage(app);
      bytes[at % bytes.length] ^= 1 << bit;
      const { valid, hashOk, digest } = parseAppImage(bytes);
      expect(hashOk).toBe(false);
      // Clearing the header's flag turns it into an image that carries no digest.
      if (valid) expect([at % bytes.length, digest]).toEqual([23, null]);
    }),
    seeded,
  );
});

test('a slot’s padding is no part of the image', () => {
  const bytes = buildAppImage({ project: 'lamp', version: '1' });
  const slot = Buffer.concat([bytes, Buffer.alloc(5000, 0xff)]);
  expect(parseAppImage(slot)).toEqual(parseAppImage(bytes));
});

test('a bootloader has no descriptor, and another chip is named', () => {
  const bytes = buildImage([{ loadAddress: 0x403c8700, data: Buffer.alloc(400, 7) }], 5);
  expect(parseAppImage(bytes)).toMatchObject({ valid: true, descriptor: null, chip: 'ESP32-C3' });
});

test('a version that does not fit is refused rather than cut', () => {
  expect(() => buildAppImage({ project: 'lamp', version: '版'.repeat(11) })).toThrow('longer than 31 bytes');
});
