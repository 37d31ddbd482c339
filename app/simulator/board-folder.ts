import { closeSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import type { StoredBoard } from './hardware/hardware.ts';
import { createShelf, createShelves, type Shelf, type ShelfKind } from './hardware/shelf.ts';
import { type FactoryImage, toFactoryImage } from './hardware/slot.ts';

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS images (digest TEXT PRIMARY KEY, bytes BLOB NOT NULL);
  CREATE TABLE IF NOT EXISTS boards (id TEXT PRIMARY KEY, image TEXT NOT NULL REFERENCES images);
  CREATE TABLE IF NOT EXISTS shelves (
    board TEXT REFERENCES boards, kind TEXT, name TEXT, bytes BLOB NOT NULL, PRIMARY KEY (board, kind, name)
  );`;

/** Keeps boards between runs. SQLite makes each change atomic, and lets one process at a time have the folder. */
export class BoardFolder {
  readonly #db: Database.Database;
  readonly #images = new Map<string, FactoryImage>();

  constructor(dir: string) {
    // A board's flash holds its keys.
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    const path = join(dir, 'boards.sqlite');
    closeSync(openSync(path, 'a', 0o600));
    this.#db = new Database(path, { timeout: 0 });
    try {
      this.#db.exec(
        'PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL',
      );
      this.#db.exec(SCHEMA);
    } catch (error) {
      this.#db.close();
      if (!(error instanceof Database.SqliteError) || error.code !== 'SQLITE_BUSY') throw error;
      throw new Error(`The boards in ${dir} are already running.`, { cause: error });
    }
  }

  count(): number {
    return this.#db.prepare('SELECT count(*) FROM boards').pluck().get() as number;
  }

  /** The first `count` boards, in the order in which they were made. */
  load(count: number): StoredBoard[] {
    return this.#db
      .prepare<[number], { id: string; image: string }>('SELECT id, image FROM boards ORDER BY rowid LIMIT ?')
      .all(count)
      .map(({ id, image }) => this.#open(id, this.#image(image)));
  }

  /** Stores a new board whole, and gives it back with shelves that save each change. */
  add({ id, factory, shelves }: StoredBoard): StoredBoard {
    return this.#db.transaction(() => {
      if (!this.#images.has(factory.digest)) {
        this.#db.prepare('INSERT OR IGNORE INTO images VALUES (?, ?)').run(factory.digest, factory.bytes);
        this.#images.set(factory.digest, factory);
      }
      this.#db.prepare('INSERT INTO boards VALUES (?, ?)').run(id, factory.digest);
      const kept = this.#open(id, factory);
      for (const kind of Object.keys(shelves) as ShelfKind[])
        kept.shelves[kind].change([...shelves[kind].entries()]);
      return kept;
    })();
  }

  close(): void {
    this.#db.close();
  }

  #image(digest: string): FactoryImage {
    const select = this.#db.prepare('SELECT bytes FROM images WHERE digest = ?').pluck();
    const image = this.#images.get(digest) ?? toFactoryImage(select.get(digest) as Buffer);
    this.#images.set(digest, image);
    return image;
  }

  #open(id: string, factory: FactoryImage): StoredBoard {
    const select = this.#db.prepare('SELECT name, bytes FROM shelves WHERE board = ? AND kind = ?').raw();
    const shelves = createShelves((kind) =>
      createShelf(select.all(id, kind) as [string, Buffer][], (changes) => this.#save(id, kind, changes)),
    );
    return { id, factory, shelves };
  }

  #save(id: string, kind: string, changes: Parameters<Shelf['change']>[0]): void {
    const put = this.#db.prepare('INSERT OR REPLACE INTO shelves VALUES (?, ?, ?, ?)');
    const remove = this.#db.prepare('DELETE FROM shelves WHERE board = ? AND kind = ? AND name = ?');
    this.#db.transaction(() => {
      for (const [name, bytes] of changes) {
        if (bytes) put.run(id, kind, name, bytes);
        else remove.run(id, kind, name);
      }
    })();
  }
}
