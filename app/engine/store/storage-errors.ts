import { statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import { getSystemErrorMessage } from 'node:util';
import { ADVICE, fillIn } from '../../api/advice.ts';
import { FleetError, toErrorData } from '../../api/errors.ts';
import { REPAIR_COMMANDS } from '../../api/storage.ts';

/** With less than this left, a file that cannot be made or grown is put down to the lack of room. */
const NEXT_TO_NOTHING = 64 * 1024;

export const meansDamaged = (code = ''): boolean => /^SQLITE_(CORRUPT|NOTADB)/.test(code);
export const meansFull = (code: string): boolean => /^(SQLITE_FULL|ENOSPC|EDQUOT)$/.test(code);

export function damaged(path: string, how: string): FleetError {
  return new FleetError(
    'database-damaged',
    `${fillIn(ADVICE.storage.damaged, path, how)} ${REPAIR_COMMANDS}`,
  );
}

export function diskFull(folder: string): FleetError {
  return new FleetError('disk-full', fillIn(ADVICE.storage.full, folder));
}

export function hasRoom(folder: string, bytes = NEXT_TO_NOTHING): boolean {
  try {
    const { bavail, bsize, files, ffree } = statfsSync(folder);
    // Some file systems have no count of files.
    return bavail * bsize >= bytes && (files === 0 || ffree > 0);
  } catch {
    // Whatever is wrong with the folder, it is not that.
    return true;
  }
}

/** What the system's or SQLite's error about a file means to the user. Null if the storage is not to blame. */
export function storageFault(error: unknown, path: string): FleetError | null {
  if (error instanceof FleetError) return error.code === 'database-damaged' ? error : null;
  const { code = '', errno } = error as NodeJS.ErrnoException;
  const message = errno === undefined ? toErrorData(error).message : getSystemErrorMessage(errno);
  const folder = dirname(path);
  if (meansDamaged(code)) return damaged(path, message);
  if (meansFull(code)) return diskFull(folder);
  if (!/^(SQLITE_(IOERR|CANTOPEN|READONLY|PERM)|E[A-Z]+$)/.test(code)) return null;
  if (!hasRoom(folder)) return diskFull(folder);
  return new FleetError('data-folder', fillIn(ADVICE.storage.unusable, path, message));
}
