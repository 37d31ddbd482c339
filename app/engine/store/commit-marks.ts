import type { Database } from 'better-sqlite3';
import { closeSync, constants, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { NEXT_VERSION } from '../memory/version-numbers.ts';
import { MARK_FILE } from './database-files.ts';
import { type PreferenceQueries, preferenceQueries } from './preference-queries.ts';

export const MARK_PREFERENCE = 'commit.mark';
/** Each is padded to this, so that it covers the one before. */
const MARK_BYTES = 128;

/** How far the database has come: its commits, the last one's time, and the highest numbers that a user has seen. */
export type Mark = [commits: number, at: number, version: number, rollout: number];

/**
 * Marks each commit in the database, and then in a file beside it. SQLite cannot tell a log that was cut short or
 * deleted from one that never had more, but the database is then behind the file. That is not flushed, so a power
 * cut can leave it behind the database, and never ahead.
 */
export class CommitMarks {
  readonly #db: Database;
  readonly #path: string;
  readonly #preferences: PreferenceQueries;
  readonly #countChanges: () => number | undefined;
  readonly #readNumbers: () => [version: number, rollout: number];

  constructor(db: Database, dataFolder: string) {
    this.#db = db;
    this.#path = join(dataFolder, MARK_FILE);
    this.#preferences = preferenceQueries(db);
    const selectChanges = db.prepare<[], number>('SELECT total_changes()').pluck();
    const selectNumbers = db
      .prepare<[], [number, number]>(
        `SELECT ${NEXT_VERSION} - 1, ifnull((SELECT seq FROM sqlite_sequence WHERE name = 'rollouts'), 0)`,
      )
      .raw();
    this.#countChanges = () => selectChanges.get();
    this.#readNumbers = () => selectNumbers.get() ?? [0, 0];
  }

  /** `onCommit` is called only if the work has changed something. */
  transact<Result>(work: () => Result, onCommit: () => void): Result {
    const before = this.#countChanges();
    const [result, mark] = this.#db.transaction(
      () => [work(), this.#countChanges() === before ? null : this.#advance()] as const,
    )();
    if (mark) {
      this.#writeFile(mark);
      onCommit();
    }
    return result;
  }

  #advance(): Mark {
    const mark: Mark = [
      (markInDatabase(this.#preferences)?.[0] ?? 0) + 1,
      Date.now(),
      ...this.#readNumbers(),
    ];
    this.#preferences.set(MARK_PREFERENCE, JSON.stringify(mark));
    return mark;
  }

  #writeFile(mark: Mark): void {
    try {
      // Written over in place: one that is emptied first would be lost to a kill.
      const file = openSync(this.#path, constants.O_WRONLY | constants.O_CREAT, 0o600);
      try {
        writeSync(file, JSON.stringify(mark).padEnd(MARK_BYTES));
      } finally {
        closeSync(file);
      }
    } catch {
      // The commit stands all the same, and the next one tries again.
    }
  }
}

export function markInDatabase(preferences: PreferenceQueries): Mark | null {
  return parseMark(preferences.get(MARK_PREFERENCE));
}

export function markInFile(dataFolder: string): Mark | null {
  try {
    return parseMark(readFileSync(join(dataFolder, MARK_FILE), 'utf8'));
  } catch {
    return null;
  }
}

/** Null for one that is missing or damaged. */
function parseMark(text = ''): Mark | null {
  return /^\[(\d{1,15},){3}\d{1,15}\] *$/.test(text) ? (JSON.parse(text) as Mark) : null;
}
