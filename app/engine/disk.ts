import { randomUUID } from 'node:crypto';
import { globSync, rmSync } from 'node:fs';
import { mkdir, open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { storageFault } from './store/storage-errors.ts';

export const DRAFT = '.mimifleet-draft';

/**
 * Leaves the old file or the whole new one, wherever it is cut off. Once it resolves, the file outlasts a power
 * cut. Only the user can read it.
 */
export async function replaceFile(path: string, content: string | Uint8Array): Promise<void> {
  const folder = dirname(path);
  const draft = join(folder, `${randomUUID()}${DRAFT}`);
  try {
    const firstMade = await mkdir(folder, { recursive: true, mode: 0o700 });
    await writeFile(draft, content, { flush: true, mode: 0o600 });
    await rename(draft, path);
    for (let changed = folder; ; changed = dirname(changed)) {
      await flushFolder(changed);
      if (changed.length < (firstMade?.length ?? Infinity)) break;
    }
  } catch (error) {
    const fault = storageFault(error, path);
    await rm(draft, { force: true }).catch(() => undefined);
    throw fault ?? error;
  }
}

/** A new name is in memory only, until its folder is flushed too. Windows and some network disks cannot do that. */
export async function flushFolder(folder: string): Promise<void> {
  if (process.platform === 'win32') return;
  const handle = await open(folder);
  await handle
    .sync()
    .catch((error: unknown) => {
      if (!['EINVAL', 'ENOTSUP'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    })
    .finally(() => handle.close());
}

/** Clears away what an engine was writing when it died. */
export function removeDrafts(dataFolder: string): void {
  for (const draft of globSync(`{.,images,source-maps,backups/*}/*${DRAFT}`, { cwd: dataFolder })) {
    rmSync(join(dataFolder, draft), { force: true });
  }
}

/** For `catch`: a file that is not there gives undefined, and any other failure stands. */
export function ifMissing(error: unknown): undefined {
  if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
  throw error;
}
