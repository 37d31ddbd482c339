import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { writeVirtualRelease } from '../../app/simulator/virtual-image.ts';
import { startApp } from '../support/engine.ts';
import { tempFolder } from '../support/temp-folder.ts';

async function release(version: string) {
  const folder = tempFolder();
  await writeVirtualRelease(folder, { version });
  return pathToFileURL(`${folder}/`);
}

test('the firmware of a release is added once, mended if damaged, and kept past an upgrade', async () => {
  const first = await startApp({ shippedFirmware: await release('1.0.0') });
  const { dataFolder } = first;
  const library = await first.call('updates.library', {});
  expect(library).toMatchObject([{ version: '1.0.0', hasBootloader: true }]);
  const file = join(dataFolder, 'images', readdirSync(join(dataFolder, 'images'))[0]);
  const { ino, size } = statSync(file);

  const second = await first.restart();
  expect(statSync(file).ino).toBe(ino);
  writeFileSync(file, 'damaged');
  await (await second.restart()).stop();
  expect(statSync(file).size).toBe(size);

  const upgraded = await startApp({ dataFolder, shippedFirmware: await release('1.1.0') });
  expect(await upgraded.call('updates.library', {})).toMatchObject([{ version: '1.1.0' }, ...library]);
});

test('a damaged one is logged, and the engine starts without it', async () => {
  const logged = vi.spyOn(console, 'error').mockReturnValue();
  onTestFinished(() => logged.mockRestore());
  const shippedFirmware = await release('1.0.0');
  writeFileSync(new URL('bootloader/bootloader.bin', shippedFirmware), 'damaged');
  expect(await (await startApp({ shippedFirmware })).call('updates.library', {})).toEqual([]);
  expect(String(logged.mock.calls)).toContain('bootloader is damaged');
});
