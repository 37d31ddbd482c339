import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { readBuildFolder } from '../../api/build-folder.ts';
import type { Services } from '../feature.ts';
import { logTrouble } from '../log.ts';
import { Library } from './library.ts';

const DIGEST_BYTES = 32;

/** Puts the release's own firmware into the library, which keeps it past an upgrade, for going back. */
export async function addShippedFirmware(services: Services, folder: URL): Promise<void> {
  if (!existsSync(folder)) return;
  const library = new Library(services);
  try {
    const build = await readBuildFolder((file) => readFile(new URL(file, folder), 'base64'));
    // An image ends in its digest.
    const sha256 = Buffer.from(build.app.data, 'base64').subarray(-DIGEST_BYTES).toString('hex');
    if (!(await library.loadBuild(sha256).catch(() => null))) await library.addBuild(build);
  } catch (error) {
    // All else works without it, and the next start tries again.
    logTrouble('The firmware that came with the app could not be added:', error);
  }
}
