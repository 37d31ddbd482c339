import type { Database } from 'better-sqlite3';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Holdings } from '../../api/app-data.ts';
import { DATABASE_FILE, lacksDatabase } from '../store/database-files.ts';
import { countRows, withConnection } from '../store/own-connection.ts';
import { damaged } from '../store/storage-errors.ts';
import { listKeptFiles, USB_BACKUPS } from './layout.ts';

export function withDatabase<Result>(
  folder: string,
  access: 'read' | 'write',
  use: (db: Database) => Result,
): Result {
  const path = join(folder, DATABASE_FILE);
  // Even a connection that only reads would delete the write-ahead log, which may be all that is left.
  if (lacksDatabase(folder)) throw damaged(path, 'it is empty or missing');
  return withConnection(path, use, {
    readonly: access === 'read',
    fileMustExist: true,
  });
}

/** `files` are those beside the database, in `dataFolder`. */
export function countHoldings(db: Database, dataFolder: string, files = listKeptFiles(dataFolder)): Holdings {
  const count = (rows: string): number => countRows(db, rows);
  const pragma = (name: string): number => db.pragma(name, { simple: true }) as number;
  const sizeOf = (file: string): number =>
    statSync(join(dataFolder, file), { throwIfNoEntry: false })?.size ?? 0;
  return {
    boards: count('boards'),
    pairings: count('boards WHERE sealed_credential IS NOT NULL'),
    fileVersions: count('file_versions'),
    profiles: count('profiles'),
    skills: count('skills'),
    images: count('images'),
    usbBackups: files.filter((file) => file.startsWith(USB_BACKUPS) && file.endsWith('.json')).length,
    bytes: files.reduce((sum, file) => sum + sizeOf(file), pragma('page_count') * pragma('page_size')),
  };
}

export function readHoldings(dataFolder: string): Holdings | null {
  try {
    return withDatabase(dataFolder, 'read', (db) => countHoldings(db, dataFolder));
  } catch {
    return null;
  }
}
