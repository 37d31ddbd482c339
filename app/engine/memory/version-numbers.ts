import type { Database, Statement } from 'better-sqlite3';
import { preferenceQueries } from '../store/preference-queries.ts';

const SKIPPED = 'versions.skipped';

/** In SQL. */
export const NEXT_VERSION = `1 + max(
  ifnull((SELECT max(id) FROM file_versions), 0),
  ifnull((SELECT CAST(value AS INTEGER) FROM preferences WHERE key = '${SKIPPED}'), 0))`;

type Version = [
  boardId: string,
  path: string,
  sha256: string | null,
  size: number,
  at: number,
  author: string,
];

export function prepareNewVersion(db: Database, { unsent }: { unsent: boolean }): Statement<Version> {
  return db.prepare(
    `INSERT INTO file_versions VALUES (${NEXT_VERSION}, ?, ?, ?, ?, ?, ?, ${Number(unsent)})`,
  );
}

/** No later version gets a number up to this one. */
export function skipVersions(db: Database, upTo: number): void {
  preferenceQueries(db).set(SKIPPED, String(upTo));
}
