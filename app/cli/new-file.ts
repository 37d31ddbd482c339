import { createWriteStream } from 'node:fs';
import { access, constants, lstat, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { FleetError } from '../api/errors.ts';
import { explainFailure } from './local-file.ts';

/** So that a long job does not end on a path that could never have taken its result. */
export async function checkNewFile(path: string): Promise<void> {
  const there = await lstat(path).catch(() => null);
  if (there) {
    const what = there.isDirectory() ? 'is a folder' : 'is there already';
    throw new FleetError('conflict', `${path} ${what}. Name a new file.`);
  }
  await access(dirname(path), constants.W_OK).catch((error: unknown) => {
    throw explainFailure(error, 'write');
  });
}

/** The file gets its name only once it is whole and has passed `check`. Only the user can read it. */
export async function writeNewFile(
  path: string,
  content: AsyncIterable<Uint8Array> | Uint8Array[],
  check?: (draft: string) => Promise<void>,
): Promise<void> {
  const draft = `${path}.${process.pid}.part`;
  try {
    await pipeline(content, createWriteStream(draft, { flags: 'wx', mode: 0o600, flush: true }));
    await check?.(draft);
    await checkNewFile(path);
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw error instanceof FleetError ? error : explainFailure(error, 'write', path);
  }
}
