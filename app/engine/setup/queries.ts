import type { Database } from 'better-sqlite3';

interface SealedRow {
  key: string;
  sealed: Uint8Array;
}

/** A table of sealed documents. */
export interface SealedQueries {
  all(): SealedRow[];
  put(key: string, sealed: Uint8Array): void;
  remove(key: string): void;
}

export function sealedQueries(db: Database, table: string, keyColumn: string): SealedQueries {
  const select = db.prepare<[], SealedRow>(`SELECT ${keyColumn} AS key, sealed FROM ${table}`);
  const replace = db.prepare(`REPLACE INTO ${table} VALUES (?, ?)`);
  const remove = db.prepare(`DELETE FROM ${table} WHERE ${keyColumn} = ?`);
  return {
    all: () => select.all(),
    put: (key, sealed) => void replace.run(key, sealed),
    remove: (key) => void remove.run(key),
  };
}
