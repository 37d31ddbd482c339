import Sqlite, { type Database, type Options } from 'better-sqlite3';

/** Uses a database through a connection of its own, which needs no engine and holds up none. */
export function withConnection<Result>(
  path: string,
  use: (db: Database) => Result,
  options?: Options,
): Result {
  const db = new Sqlite(path, options);
  try {
    return use(db);
  } finally {
    db.close();
  }
}

export function isIntact(db: Database): boolean {
  return db.pragma('integrity_check(1)', { simple: true }) === 'ok';
}

/** Whether the error says that something in a database cannot be read, or makes no sense. */
export function isDamage(error: unknown): boolean {
  return (
    error instanceof Sqlite.SqliteError &&
    /^SQLITE_(CORRUPT|NOTADB|CONSTRAINT|MISMATCH|TOOBIG|ERROR)/.test(error.code)
  );
}

/** `rows` is a table, with any WHERE clause. */
export function countRows(db: Database, rows: string): number {
  return db.prepare<[], number>(`SELECT count(*) FROM ${rows}`).pluck().get() ?? 0;
}
