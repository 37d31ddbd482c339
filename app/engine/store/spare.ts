import Sqlite, { type Database } from 'better-sqlite3';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type BoardQueries, boardQueries, type BoardRecord } from '../fleet/queries.ts';
import { SPARE_FILE } from './database-files.ts';
import { replaceFile } from '../disk.ts';

/** A fleet is paired in one go, and shares a write. */
const GATHER_MS = 1000;

interface Contents {
  preferences: [key: string, value: string][];
  boards: (Omit<BoardRecord, 'sealedCredential'> & { sealedCredential: string | null })[];
}

/**
 * A second copy of what no board can give again: the pairings, sealed as they are in the database, and the
 * preferences, which say where their key is.
 */
export class Spare {
  readonly #db: Database;
  readonly #boards: BoardQueries;
  readonly #path: string;
  #written: string | undefined;
  #writing: Promise<void> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;

  constructor(db: Database, dataFolder: string) {
    this.#db = db;
    this.#boards = boardQueries(db);
    this.#path = join(dataFolder, SPARE_FILE);
  }

  /** Adds to the database the preferences that it lacks, and such of the boards as are `wanted`. */
  putBack(wanted: (board: Contents['boards'][number]) => boolean): void {
    const { preferences, boards } = this.#read();
    const known = new Set(this.#db.prepare('SELECT id FROM boards').pluck().all());
    const insert = this.#db.prepare('INSERT OR IGNORE INTO preferences VALUES (?, ?)');
    eachUndamaged(preferences, ([key, value]) => {
      JSON.parse(value);
      insert.run(key, value);
    });
    eachUndamaged(boards, (board) => {
      const { id, tags, port, sealedCredential: sealed } = board;
      if (known.has(id) || !wanted(board)) return;
      // The table checks the other fields, and sees these only as JSON.
      const texts = [id, ...tags.values(), ...(port === null ? [] : [port.path, port.identity])];
      if (texts.some((text) => typeof text !== 'string')) return;
      this.#boards.save([
        { ...board, sealedCredential: sealed === null ? null : Buffer.from(sealed, 'base64') },
      ]);
    });
  }

  updateSoon(): void {
    this.#timer ??= setTimeout(() => void this.update(), GATHER_MS);
  }

  /** Never rejects. If the database cannot be read or the disk is full, the last copy stands. */
  update(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return (this.#writing = this.#writing.then(() => this.#write()).catch(() => undefined));
  }

  async #write(): Promise<void> {
    const contents: Contents = {
      preferences: this.#db
        .prepare<[], [string, string]>('SELECT * FROM preferences ORDER BY key')
        .raw()
        .all(),
      boards: this.#boards.all().map(({ sealedCredential: sealed, ...board }) => ({
        ...board,
        lastSeen: null,
        sealedCredential: sealed && Buffer.from(sealed).toString('base64'),
      })),
    };
    const text = JSON.stringify(contents);
    if (text !== this.#written) await replaceFile(this.#path, text);
    this.#written = text;
  }

  /** A spare that is missing or damaged itself is simply written anew. */
  #read(): Contents {
    try {
      const text = readFileSync(this.#path, 'utf8');
      const { preferences, boards } = JSON.parse(text) as Contents;
      this.#written = text;
      return { preferences: [...preferences], boards: [...boards] };
    } catch {
      return { preferences: [], boards: [] };
    }
  }
}

/** A damaged entry must cost neither the others nor the engine's start. */
function eachUndamaged<Entry>(entries: Entry[], take: (entry: Entry) => void): void {
  for (const entry of entries) {
    try {
      take(entry);
    } catch (error) {
      if (error instanceof Sqlite.SqliteError && !error.code.startsWith('SQLITE_CONSTRAINT')) throw error;
    }
  }
}
