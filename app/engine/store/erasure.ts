import type { Database } from 'better-sqlite3';
import { boardTables } from './board-tables.ts';
import { emptyLog } from './checkpoints.ts';

/**
 * Removes these boards' rows from every table that has a `board_id`, then every trace of them from the files.
 * It cannot run within a transaction.
 */
export function eraseBoards(db: Database, boardIds: string[]): void {
  const fullTextIndexes = db
    .prepare<[], string>(`SELECT name FROM sqlite_schema WHERE type = 'table' AND sql LIKE '% USING fts5(%'`)
    .pluck()
    .all();
  db.transaction(() => {
    db.pragma('defer_foreign_keys = ON');
    for (const table of boardTables(db)) {
      db.prepare(`DELETE FROM "${table}" WHERE board_id IN (SELECT value FROM json_each(?))`).run(
        JSON.stringify(boardIds),
      );
    }
    // A full-text index only marks a row as deleted, until its segments are merged.
    for (const index of fullTextIndexes) {
      db.exec(`INSERT INTO "${index}" ("${index}") VALUES ('optimize')`);
    }
  })();
  db.exec('VACUUM');
  if (!emptyLog(db)) {
    throw new Error(`Another program has ${db.name} open, so traces remain. Close it and erase again.`);
  }
}
