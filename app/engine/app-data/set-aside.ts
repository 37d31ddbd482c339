import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { SetAsideCopy } from '../../api/app-data.ts';
import { FleetError } from '../../api/errors.ts';
import { ifMissing } from '../disk.ts';
import { LOCK_FILE } from '../process/data-folder.ts';
import { lockFolder } from '../process/folder-lock.ts';
import { SET_ASIDE } from './layout.ts';

export async function listSetAside(dataFolder: string): Promise<SetAsideCopy[]> {
  const folder = join(dataFolder, SET_ASIDE);
  const entries = (await readdir(folder, { withFileTypes: true }).catch(ifMissing)) ?? [];
  const names = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  return names.sort().map((name) => ({ name, path: join(folder, name) }));
}

/**
 * The name is only looked up, so it can lead nowhere else. The copy's key stays in the keychain, since a copy of
 * the data folder that we cannot know of, such as a disk's snapshot, may still need it.
 */
export async function deleteSetAside(dataFolder: string, name: string): Promise<void> {
  const path = (await listSetAside(dataFolder)).find((copy) => copy.name === name)?.path;
  if (path === undefined) throw new FleetError('not-found', `Nothing is set aside under the name ${name}.`);
  if (existsSync(join(path, LOCK_FILE))) {
    const unlock = lockFolder(path);
    if (!unlock) throw new FleetError('busy', `Another Mimi Fleet has ${path} open. Close it first.`);
    unlock();
  }
  await rm(path, { recursive: true, force: true });
}
