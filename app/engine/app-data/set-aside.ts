import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { SetAsideCopy } from '../../api/app-data.ts';
import { FleetError } from '../../api/errors.ts';
import { ifMissing } from '../disk.ts';
import { LOCK_FILE } from '../process/data-folder.ts';
import { lockFolder } from '../process/folder-lock.ts';
import { removeUnusedKeys } from './key-use.ts';
import { isPartOf, SET_ASIDE } from './layout.ts';

export async function listSetAside(dataFolder: string): Promise<SetAsideCopy[]> {
  const folder = join(dataFolder, SET_ASIDE);
  const entries = (await readdir(folder, { withFileTypes: true }).catch(ifMissing)) ?? [];
  const names = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  return names.sort().map((name) => ({ name, path: join(folder, name) }));
}

/** The name is only looked up, so it can lead nowhere else. */
export async function deleteSetAside(dataFolder: string, name: string, useKeychain: boolean): Promise<void> {
  const path = (await listSetAside(dataFolder)).find((copy) => copy.name === name)?.path;
  if (path === undefined) throw new FleetError('not-found', `Nothing is set aside under the name ${name}.`);
  if (existsSync(join(path, LOCK_FILE))) {
    const unlock = lockFolder(path);
    if (!unlock) throw new FleetError('busy', `Another Mimi Fleet has ${path} open. Close it first.`);
    unlock();
  }
  // First, since only the copy says which key was its own.
  if (useKeychain) {
    const staying = (await withCopies(dataFolder)).filter((folder) => !isPartOf(folder, path));
    await removeUnusedKeys(dataFolder, await withCopies(path), staying);
  }
  await rm(path, { recursive: true, force: true });
}

/** A copy is a data folder, and may have copies of its own. */
async function withCopies(folder: string): Promise<string[]> {
  const copies = await Promise.all((await listSetAside(folder)).map(({ path }) => withCopies(path)));
  return [folder, ...copies.flat()];
}
