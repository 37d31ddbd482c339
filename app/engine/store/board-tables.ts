import type { Database } from 'better-sqlite3';

/** The tables that have a `board_id`. */
export function boardTables(db: Database): string[] {
  return db
    .prepare<[], string>(
      `SELECT name FROM sqlite_schema s
       WHERE type = 'table' AND 'board_id' IN (SELECT name FROM pragma_table_info(s.name))`,
    )
    .pluck()
    .all();
}
