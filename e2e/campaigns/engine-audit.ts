import Sqlite, { type Database } from 'better-sqlite3';
import { cpSync, existsSync, globSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { sha256Of } from '../../app/engine/sha256.ts';

/** What clients have been told is stored, each as a query that must give a row. */
export class Acknowledged {
  readonly facts = new Map<string, [sql: string, ...values: unknown[]]>();

  file(path: string, data: Uint8Array) {
    this.#add('SELECT 1 FROM file_versions WHERE path = ? AND sha256 = ?', path, sha256Of(data));
  }

  turn({ id, state, reply }: { id: string; state: string; reply: string }, isAnswer: boolean) {
    if (!isAnswer) this.#add('SELECT 1 FROM turns WHERE id = ?', id);
    else
      this.#add(`SELECT 1 FROM turns WHERE id = ? AND state = ? AND turn ->> 'reply' = ?`, id, state, reply);
  }

  logLine({ id, text }: { id: number; text: string }) {
    this.#add('SELECT 1 FROM logs WHERE id = ? AND text = ?', id, text);
  }

  image(sha256: string) {
    this.#add('SELECT 1 FROM images WHERE sha256 = ?', sha256);
  }

  rollout(id: number) {
    this.#add('SELECT 1 FROM rollout_targets WHERE rollout_id = ?', id);
  }

  /** Names count up, and a later one may have been stored without its answer arriving. */
  name(number: number) {
    this.facts.set('name', ['SELECT 1 FROM boards WHERE CAST(substr(name, 2) AS INTEGER) >= ?', number]);
  }

  #add(sql: string, ...values: unknown[]) {
    this.facts.set(JSON.stringify([sql, values]), [sql, ...values]);
  }
}

/** Works on a copy of the database, which leaves its recovery to the next engine. */
export function inspect<Result>(dataFolder: string, look: (db: Database) => Result): Result {
  const copy = mkdtempSync(join(tmpdir(), 'mimifleet-audit-'));
  for (const name of ['fleet.db', 'fleet.db-wal']) {
    if (existsSync(join(dataFolder, name))) cpSync(join(dataFolder, name), join(copy, name));
  }
  const db = new Sqlite(join(copy, 'fleet.db'));
  try {
    return look(db);
  } finally {
    db.close();
    rmSync(copy, { recursive: true });
  }
}

/** All that is wrong with a data folder, found with SQL of its own. */
export function audit(dataFolder: string, acknowledged = new Acknowledged()): string[] {
  return inspect(dataFolder, (db) => {
    const all = (sql: string) => db.prepare(sql).pluck().all();
    const checks: Record<string, () => unknown[]> = {
      integrity: () => all('PRAGMA integrity_check').filter((line) => line !== 'ok'),
      'foreign keys': () => all('PRAGMA foreign_key_check'),
      'full-text indexes': () =>
        all(`SELECT name FROM pragma_table_list WHERE type = 'virtual'`).filter(
          (index) => !db.exec(`INSERT INTO ${index} (${index}) VALUES ('integrity-check')`),
        ),
      unindexed: () =>
        all(`SELECT id FROM messages WHERE id NOT IN (SELECT rowid FROM message_index)
             UNION ALL SELECT id FROM file_texts WHERE id NOT IN (SELECT rowid FROM file_index)`),
      contents: () =>
        db
          .prepare(
            `SELECT sha256, (SELECT unhex(group_concat(hex(bytes), '' ORDER BY start)) FROM pieces p
                             WHERE p.stream = c.stream AND start < c.size)
             FROM (SELECT DISTINCT board_id, sha256 FROM file_versions WHERE size > 0)
             LEFT JOIN contents c USING (board_id, sha256)`,
          )
          .raw()
          .all()
          .flatMap(([sha256, bytes]) => (bytes && sha256Of(bytes) === sha256 ? [] : sha256)),
      images: () =>
        [
          ...all(`SELECT 'images/' || sha256 || '.bin' FROM images`),
          ...globSync('images/*.bin', { cwd: dataFolder }),
        ].filter(
          // An image is named for the digest of all but its last 32 bytes.
          (path) =>
            sha256Of(readFileSync(join(dataFolder, path)).subarray(0, -32)) !== basename(path, '.bin'),
        ),
      lost: () => {
        const statements = new Map();
        return [...acknowledged.facts.values()].filter(([sql, ...values]) => {
          if (!statements.has(sql)) statements.set(sql, db.prepare(sql));
          return !statements.get(sql).get(values);
        });
      },
    };
    return Object.entries(checks).flatMap(([name, check]) => {
      try {
        return check().map((found) => `${name}: ${String(found)}`);
      } catch (error) {
        return `${name}: ${error.message}`;
      }
    });
  });
}
