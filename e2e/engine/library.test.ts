import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readBuildFolder } from '../../app/api/build-folder.ts';
import { buildAppImage } from '../../app/formats/app-image.ts';
import { buildVirtualImage, writeVirtualRelease } from '../../app/simulator/virtual-image.ts';
import { base64, startApp } from '../support/engine.ts';
import { tempFolder } from '../support/temp-folder.ts';

const ours = await buildVirtualImage({ version: '3.0.0' });
const padding = [{ loadAddress: 0x42000020, data: new Uint8Array(0x200000) }];

const REFUSED = [
  ['damaged', Buffer.from(ours).fill(0x55, 300_000, 300_004)],
  ['damaged', ours.subarray(0, 500_000)],
  ['too large', buildAppImage({ project: 'mimiclaw-fleet', version: '1', segments: padding })],
  ['another chip', buildAppImage({ project: 'mimiclaw-fleet', version: '1', chipId: 5 })],
  ['stock MimiClaw', buildAppImage({ project: 'mimiclaw', version: '1' })],
  ['"blink"', buildAppImage({ project: 'blink', version: '1' })],
  ['not an ESP32 app image', Buffer.from('<html>404</html>')],
] as const;

test('an image that could strand a board is refused with the cause, and so can reach none', async () => {
  const app = await startApp();
  for (const [reason, image] of REFUSED) {
    const refusal = { code: 'bad-image', message: expect.stringContaining(reason) };
    await expect(app.call('updates.addImage', { data: base64(image) })).rejects.toMatchObject(refusal);
  }
  expect(await app.call('updates.library', {})).toEqual([]);
});

test('a build folder keeps its bootloader, also when its image is added again alone', async () => {
  const [app, folder] = [await startApp(), tempFolder()];
  await writeVirtualRelease(folder, { version: '3.0.0' });
  const build = await readBuildFolder((path) => readFile(join(folder, path), 'base64'));

  const cut = { ...build, bootloader: { offset: 0, data: build.bootloader.data.slice(0, 4000) } };
  await expect(app.call('updates.addBuild', { build: cut })).rejects.toThrow(/bootloader is damaged/);
  expect(await app.call('updates.addImage', { data: base64(ours) })).toMatchObject({ hasBootloader: false });
  await app.call('updates.addBuild', { build });
  await app.call('updates.addImage', { data: base64(ours) });
  expect(await app.call('updates.library', {})).toMatchObject([
    { version: '3.0.0', chip: 'ESP32-S3', hasBootloader: true },
  ]);
});
