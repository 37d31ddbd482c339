// A restore or a repair is decided by one rename. The rest is done before a database is opened, and a crash only
// repeats it.
import { renameSync } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { FleetError, toErrorData } from '../../api/errors.ts';
import { flushFolder, ifMissing } from '../disk.ts';
import { DATABASE_FILES } from '../store/database-files.ts';
import { newSetAsideName, OWN_DATA, SET_ASIDE } from './layout.ts';

/** Where each keeps its plan once that is decided. None but a restore is decided on while another is unfinished. */
const SWAPS = {
  repair: { decided: 'repairing', replaces: DATABASE_FILES },
  restore: { decided: 'restoring', replaces: OWN_DATA },
};
/** Within a plan: the new data, and the folder that is filling with the former, until that is set aside. */
export const NEW = 'new';
const OLD = 'old';

/** `plan` has the new data in `NEW`, flushed. Gives the folder to which the present data will go. */
export async function decideSwap(
  kind: keyof typeof SWAPS,
  dataFolder: string,
  plan: string,
  dropped?: AbortSignal,
): Promise<string> {
  const name = newSetAsideName();
  await mkdir(join(plan, OLD, name), { recursive: true, mode: 0o700 });
  for (const entry of await readdir(plan, { recursive: true, withFileTypes: true }))
    if (entry.isDirectory()) await flushFolder(join(entry.parentPath, entry.name));
  await flushFolder(plan);
  // In one turn, so that a plan which is being cleared away is never decided on.
  dropped?.throwIfAborted();
  renameSync(plan, join(dataFolder, SWAPS[kind].decided));
  await flushFolder(dataFolder);
  return join(dataFolder, SET_ASIDE, name);
}

/** For the holder of the data folder, while its database is closed. */
export async function finishSwaps(dataFolder: string): Promise<void> {
  for (const [kind, { decided, replaces }] of Object.entries(SWAPS)) {
    await finish(dataFolder, join(dataFolder, decided), replaces).catch((cause: unknown) => {
      throw new FleetError(
        'data-folder',
        `A ${kind} cannot be finished: ${toErrorData(cause).message}. Nothing is lost, and the next start tries again.`,
        { cause },
      );
    });
  }
}

async function finish(dataFolder: string, plan: string, replaces: string[]): Promise<void> {
  const setAside = join(dataFolder, SET_ASIDE);
  for (const name of await namesIn(join(plan, OLD))) {
    const present = (await readdir(dataFolder)).filter((entry) => replaces.includes(entry));
    await mkdir(setAside, { recursive: true, mode: 0o700 });
    await move(present, dataFolder, join(plan, OLD, name));
    await move([name], join(plan, OLD), setAside);
  }
  await move(await namesIn(join(plan, NEW)), join(plan, NEW), dataFolder);
  await rm(plan, { recursive: true, force: true });
}

/** Flushes, so that a power cut keeps no later step without this one. */
async function move(names: string[], from: string, to: string): Promise<void> {
  if (names.length === 0) return;
  for (const name of names) await rename(join(from, name), join(to, name));
  for (const folder of [to, from]) await flushFolder(folder);
}

async function namesIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(ifMissing)) ?? [];
}
