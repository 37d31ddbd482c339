import { expect, test } from 'vitest';
import { filesToFlash, FLASHER_ARGS } from './build-folder.ts';

test('a file to flash that is no text is refused', async () => {
  const read = async () => btoa('{"flash_files":{"0x0":{"toString":0}}}');
  await expect(filesToFlash([FLASHER_ARGS], read)).rejects.toMatchObject({ code: 'bad-image' });
});
