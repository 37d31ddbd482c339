// A restore is decided by one rename. The rest is done before a database is opened, and a crash only repeats it.
import { renameSync } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { FleetError, toErrorData } from '../../api/errors.ts';
import { flushFolder, ifMissing } from '../disk.ts';
import { newSetAsideName, OWN_DATA, SET_ASIDE } from './layout.ts';

const DECIDED = 'restoring';
/** Within a plan: the restored data, and the folder that is filling with the former, until that is set aside. */
export const NEW = 'new';
const OLD = 'old';

/** `plan` has the restored data in `NEW`. Gives the folder to which the present data will go. */
export async function decideRestore(dataFolder: string, plan: string, dropped: AbortSignal): Promise<string> {
  const name = newSetAsideName();
  await mkdir(join(plan, OLD, name), { recursive: true, mode: 0o700 });
  for (const entry of await readdir(plan, { recursive: true, withFileTypes: true }))
    if (entry.isDirectory()) await flushFolder(join(entry.parentPath, entry.name));
  await flushFolder(plan);
  // In one turn, so that a plan which is being cleared away is never decided on.
  dropped.throwIfAborted();
  renameSync(plan, join(dataFolder, DECIDED));
  await flushFolder(dataFolder);
  return join(dataFolder, SET_ASIDE, name);
}

/** For the holder of the data folder, while its database is closed. */
export async function finishRestore(dataFolder: string): Promise<void> {
  const plan = join(dataFolder, DECIDED);
  try {
    for (const name of await namesIn(join(plan, OLD))) {
      const present = (await readdir(dataFolder)).filter((entry) => OWN_DATA.includes(entry));
      for (const entry of present) await rename(join(dataFolder, entry), join(plan, OLD, name, entry));
      await mkdir(join(dataFolder, SET_ASIDE), { recursive: true, mode: 0o700 });
      await rename(join(plan, OLD, name), join(dataFolder, SET_ASIDE, name));
    }
    for (const entry of await namesIn(join(plan, NEW)))
      await rename(join(plan, NEW, entry), join(dataFolder, entry));
    await rm(plan, { recursive: true, force: true });
  } catch (cause) {
    throw new FleetError(
      'data-folder',
      `A restore cannot be finished: ${toErrorData(cause).message}. Nothing is lost, and the next start tries again.`,
      { cause },
    );
  }
}

async function namesIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(ifMissing)) ?? [];
}
