import type { Database } from 'better-sqlite3';

const DELAY_MS = 5000;

/**
 * Gives a function that has the write-ahead log emptied into the database soon. By itself SQLite waits for 4 MB,
 * which takes a small fleet hours, and a copy of the folder without the log would lack all that.
 */
export function checkpoints(db: Database): () => void {
  let timer: NodeJS.Timeout | undefined;
  const soon = (): void => {
    timer ??= setTimeout(() => {
      timer = undefined;
      if (db.open && !tryToEmptyLog(db)) soon();
    }, DELAY_MS).unref();
  };
  return soon;
}

function tryToEmptyLog(db: Database): boolean {
  const patienceMs = db.pragma('busy_timeout', { simple: true }) as number;
  // A backup reads for many seconds, and no query may wait for that.
  db.pragma('busy_timeout = 0');
  try {
    return emptyLog(db);
  } catch {
    // The log is as it was. A full or failing disk is reported by the next write.
    return false;
  } finally {
    db.pragma(`busy_timeout = ${patienceMs}`);
  }
}

/** False if another connection still reads from it. */
export function emptyLog(db: Database): boolean {
  return db.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) === 0;
}
