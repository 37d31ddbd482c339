import type { Database } from 'better-sqlite3';
import { sha256Of } from '../sha256.ts';

export interface LibraryQueries {
  list(): { path: string; sha256: string }[];
  read(path: string): Uint8Array | undefined;
  save(path: string, data: Uint8Array): void;
  /** False if there was no such skill. */
  remove(path: string): boolean;
}

export function libraryQueries(db: Database): LibraryQueries {
  const selectAll = db.prepare<[], { path: string; sha256: string }>('SELECT path, sha256 FROM skills');
  const select = db.prepare<[string], Buffer>('SELECT bytes FROM skills WHERE path = ?').pluck();
  const replace = db.prepare('REPLACE INTO skills VALUES (?, ?, ?)');
  const remove = db.prepare('DELETE FROM skills WHERE path = ?');
  return {
    list: () => selectAll.all(),
    read: (path) => select.get(path),
    save: (path, data) => void replace.run(path, sha256Of(data), data),
    remove: (path) => remove.run(path).changes > 0,
  };
}
