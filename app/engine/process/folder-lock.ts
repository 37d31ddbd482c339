import Sqlite from 'better-sqlite3';
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { LOCK_FILE } from './data-folder.ts';

/**
 * Takes the data folder for this process, and gives the function that lets it go; null if another has it.
 * It is SQLite's file lock, which the system drops when the process dies, so it is never stale.
 */
export function lockFolder(dataFolder: string): (() => void) | null {
  const lock = new Sqlite(join(dataFolder, LOCK_FILE), { timeout: 0 });
  try {
    lock.pragma('journal_mode = MEMORY');
    lock.exec('BEGIN IMMEDIATE');
    return () => lock.close();
  } catch (error) {
    lock.close();
    const { code } = error as { code?: string };
    if (code === 'SQLITE_BUSY') return null;
    if (code !== 'SQLITE_NOTADB') throw error;
    // The file is meant to be empty.
    truncateSync(lock.name);
    return lockFolder(dataFolder);
  }
}
