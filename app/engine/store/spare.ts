import type { Database } from 'better-sqlite3';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile } from '../disk.ts';
import { type BoardQueries, boardQueries, type BoardRecord } from '../fleet/queries.ts';
import { sha256Of } from '../sha256.ts';
import { MARK_PREFERENCE } from './commit-marks.ts';
import { SPARE_FILE } from './database-files.ts';
import { type PreferenceQueries, preferenceQueries } from './preference-queries.ts';

/** A fleet is paired in one go, and shares a write. */
const GATHER_MS = 1000;
/** Counts the spare's writes. The database is told first, so it has a lower count only if it has lost commits. */
const SERIAL = 'spare.serial';

interface Contents {
  preferences: [key: string, value: string][];
  boards: (Omit<BoardRecord, 'sealedCredential'> & { sealedCredential: string | null })[];
}

/** Each entry of the file has its own hash, so that a damaged one is not believed, and costs no other. */
type Hashed<Entry> = [sha256: string, entry: Entry];

interface Stored {
  serial: Hashed<number>;
  preferences: Hashed<Contents['preferences'][number]>[];
  boards: Hashed<Contents['boards'][number]>[];
}

const hashOf = (value: unknown): string => sha256Of(Buffer.from(JSON.stringify(value ?? null)));
const hashed = <Entry>(entry: Entry): Hashed<Entry> => [hashOf(entry), entry];
const undamaged = <Entry>(entries: (Hashed<Entry> | null)[]): Entry[] =>
  entries.flatMap((each) => (each && each[0] === hashOf(each[1]) ? [each[1]] : []));

/**
 * A second copy of what no board can give again: the pairings, sealed as they are in the database, and the
 * preferences, which say where their key is.
 */
export class Spare {
  readonly #db: Database;
  readonly #boards: BoardQueries;
  readonly #preferences: PreferenceQueries;
  readonly #path: string;
  #writtenHash: string | undefined;
  #writing: Promise<void> = Promise.resolve();
  #isWriteQueued = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(db: Database, dataFolder: string) {
    this.#db = db;
    this.#boards = boardQueries(db);
    this.#preferences = preferenceQueries(db);
    this.#path = join(dataFolder, SPARE_FILE);
  }

  /**
   * A database that is behind the spare takes its boards and preferences. One that is not lacks only those that
   * were removed, unless it was salvaged. Says whether it was behind.
   */
  putBack({ isSalvaged }: { isSalvaged: boolean }): boolean {
    const copy = this.#read();
    if (!copy) return false;
    const { serial, contents } = copy;
    if (serial > 0) this.#writtenHash = hashOf(contents);
    const isBehind = this.#serial() < serial;
    if (!isBehind && !isSalvaged) return false;

    const insert = this.#db.prepare(
      `INSERT OR ${isBehind ? 'REPLACE' : 'IGNORE'} INTO preferences VALUES (?, ?)`,
    );
    for (const preference of contents.preferences) insert.run(...preference);
    const known = new Set(this.#db.prepare('SELECT id FROM boards').pluck().all());
    this.#boards.save(
      contents.boards
        .filter(({ id }) => isBehind || !known.has(id))
        .map(({ sealedCredential: sealed, ...board }) => ({
          ...board,
          sealedCredential: sealed === null ? null : Buffer.from(sealed, 'base64'),
        })),
    );
    if (isBehind) this.#preferences.set(SERIAL, String(serial));
    return isBehind;
  }

  updateSoon(): void {
    this.#timer ??= setTimeout(() => void this.update(), GATHER_MS);
  }

  /** Never rejects. If the database cannot be read or the disk is full, the last copy stands. */
  update(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!this.#isWriteQueued) this.#writing = this.#writing.then(() => this.#write()).catch(() => undefined);
    this.#isWriteQueued = true;
    return this.#writing;
  }

  async #write(): Promise<void> {
    this.#isWriteQueued = false;
    const contents: Contents = {
      preferences: this.#db
        .prepare<string[], [string, string]>('SELECT * FROM preferences WHERE key NOT IN (?, ?) ORDER BY key')
        .raw()
        .all(SERIAL, MARK_PREFERENCE),
      boards: this.#boards.all().map(({ sealedCredential: sealed, ...board }) => ({
        ...board,
        lastSeen: null,
        sealedCredential: sealed && Buffer.from(sealed).toString('base64'),
      })),
    };
    const hash = hashOf(contents);
    if (hash === this.#writtenHash) return;
    const serial = this.#serial() + 1;
    this.#preferences.set(SERIAL, String(serial));
    const stored: Stored = {
      serial: hashed(serial),
      preferences: contents.preferences.map(hashed),
      boards: contents.boards.map(hashed),
    };
    await replaceFile(this.#path, JSON.stringify(stored));
    this.#writtenHash = hash;
  }

  #serial(): number {
    return Number(this.#preferences.get(SERIAL)) || 0;
  }

  /** Null for a spare that is missing or cannot be parsed, which is simply written anew. */
  #read(): { serial: number; contents: Contents } | null {
    try {
      const { serial, preferences, boards } = JSON.parse(readFileSync(this.#path, 'utf8')) as Stored;
      const contents = { preferences: undamaged(preferences), boards: undamaged(boards) };
      return { serial: undamaged([serial])[0] ?? 0, contents };
    } catch {
      return null;
    }
  }
}
