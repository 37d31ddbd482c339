import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deflateRawSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { BLOCK_SIZE } from '../../firmware/protocol/constants.ts';
import { PROJECT_NAME, readFleetDescriptor } from '../../firmware/protocol/image.ts';
import { parseAppImage } from '../formats/app-image.ts';
import { readFlashDump } from '../formats/flash-dump.ts';
import { buildVirtualImage, writeVirtualRelease } from './virtual-image.ts';

test('an image is whole, marked as virtual, and of a real size and density', async () => {
  const image = await buildVirtualImage({ version: '2.0.0' });
  expect(parseAppImage(image)).toMatchObject({
    valid: true,
    descriptor: { project: PROJECT_NAME, version: '2.0.0' },
  });
  expect(readFleetDescriptor(image)?.virtualOnly).toBe(true);
  expect(image.length / 1e6).toBeCloseTo(1.7, 1);
  const code = image.subarray(-200_000);
  expect(deflateRawSync(code).length / code.length).toBeCloseTo(0.69, 1);
});

test('two versions differ only in their first and last blocks', async () => {
  const [one, two] = await Promise.all(['1.0.0', '1.0.1'].map((version) => buildVirtualImage({ version })));
  const middle = (image: Buffer) => image.subarray(BLOCK_SIZE, image.length - (image.length % BLOCK_SIZE));
  expect(one!.equals(two!)).toBe(false);
  expect(middle(one!).equals(middle(two!))).toBe(true);
});

test('a release, flashed as its flasher_args.json says, gives a flash that starts', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'release-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeVirtualRelease(folder, { version: '2.0.0' });
  const args = JSON.parse(await readFile(join(folder, 'flasher_args.json'), 'utf8'));
  const flash = Buffer.alloc(0x220000, 0xff);
  for (const [offset, file] of Object.entries<string>(args.flash_files)) {
    flash.set(await readFile(join(folder, file)), Number(offset));
  }
  expect(readFlashDump(flash)).toMatchObject({
    problems: [],
    bootApp: { image: { descriptor: { version: '2.0.0' } } },
  });
  expect(args.app).toEqual({ offset: '0x20000', file: `${PROJECT_NAME}.bin`, encrypted: 'false' });
});
