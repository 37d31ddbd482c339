import Sqlite from 'better-sqlite3';
import { join } from 'node:path';

/**
 * Takes the data folder for this process, and gives the function that lets it go; null if another has it.
 * It is SQLite's file lock, which the system drops when the process dies, so it is never stale.
 */
export function lockFolder(dataFolder: string): (() => void) | null {
  const lock = new Sqlite(join(dataFolder, 'engine.lock'), { timeout: 0 });
  try {
    lock.pragma('journal_mode = MEMORY');
    lock.exec('BEGIN IMMEDIATE');
    return () => lock.close();
  } catch (error) {
    lock.close();
    if (error instanceof Sqlite.SqliteError && error.code === 'SQLITE_BUSY') return null;
    throw error;
  }
}
