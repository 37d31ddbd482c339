import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { FLASHER_ARGS, readBuildFolder } from '../api/build-folder.ts';
import type { FleetClient } from '../api/client.ts';
import { FleetError } from '../api/errors.ts';
import type { FirmwareImage } from '../api/records.ts';
import { readUpload } from './local-file.ts';

const MIN_DIGEST_PREFIX = 8;

/** A build may be named by its list of files. Any other path stays as it is. */
export function buildFolderOf(path: string): string {
  return basename(path) === FLASHER_ARGS ? dirname(path) : path;
}

export async function addToLibrary(client: FleetClient, path: string): Promise<FirmwareImage> {
  const folder = buildFolderOf(path);
  if (!existsSync(folder) || !statSync(folder).isDirectory()) {
    return client.call('updates.addImage', { data: await readUpload(path) });
  }
  return client.call('updates.addBuild', {
    build: await readBuildFolder((file) => readUpload(join(folder, file))),
  });
}

/** A path is added to the library. Anything else is looked for there, as a version or the start of a digest. */
export async function findImage(client: FleetClient, source: string): Promise<FirmwareImage> {
  const library = existsSync(source) ? [] : await client.call('updates.library', {});
  const [image, ...others] = library.filter(
    ({ version, sha256 }) =>
      version === source || (source.length >= MIN_DIGEST_PREFIX && sha256.startsWith(source)),
  );
  if (others.length > 0) {
    throw new FleetError(
      'usage',
      `Several images in the library are ${source}. Give the digest that \`mimifleet firmware\` lists.`,
    );
  }
  if (!image && !existsSync(source)) {
    throw new FleetError(
      'not-found',
      `${source} is no file or folder, and no version or digest that \`mimifleet firmware\` lists.`,
    );
  }
  return image ?? addToLibrary(client, source);
}
