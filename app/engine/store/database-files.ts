import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { FleetError } from '../../api/errors.ts';
import { damaged } from './storage-errors.ts';
import { hidesCommits } from './write-ahead-log.ts';

export const DATABASE_FILE = 'fleet.db';
/** Is there while the database is open, and after its engine has died. */
export const WAL_FILE = `${DATABASE_FILE}-wal`;
export const SPARE_FILE = 'fleet.spare.json';
export const MARK_FILE = 'fleet.mark.json';
/** They belong together: none may be left beside another database. */
export const DATABASE_FILES = [
  DATABASE_FILE,
  WAL_FILE,
  `${DATABASE_FILE}-shm`,
  `${DATABASE_FILE}-journal`,
  SPARE_FILE,
  MARK_FILE,
];

/** SQLite takes a file of one byte for an empty one too. */
export function lacksDatabase(dataFolder: string): boolean {
  return (statSync(join(dataFolder, DATABASE_FILE), { throwIfNoEntry: false })?.size ?? 0) <= 1;
}

/** The damage that SQLite would take for a new or an older database, and would write over. */
export function hiddenDamage(dataFolder: string): FleetError | null {
  const [path, logPath] = [join(dataFolder, DATABASE_FILE), join(dataFolder, WAL_FILE)];
  const hasLog = Boolean(statSync(logPath, { throwIfNoEntry: false })?.size);
  if (lacksDatabase(dataFolder) && (hasLog || existsSync(join(dataFolder, SPARE_FILE)))) {
    return damaged(path, 'it is empty or missing');
  }
  return hasLog && hidesCommits(logPath) ? damaged(logPath, 'its latest changes cannot be read') : null;
}
