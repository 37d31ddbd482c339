import type { Database } from 'better-sqlite3';
import { sha256Of } from '../sha256.ts';
import { damaged } from '../store/storage-errors.ts';

export interface Content {
  sha256: string;
  size: number;
}

/** Bytes by their hash. */
export interface Contents {
  read(boardId: string, sha256: string): Buffer | undefined;
  /** `grownFrom` is stored already, and is known to be the start of `data`. */
  add(boardId: string, sha256: string, data: Uint8Array, grownFrom: Content | null): void;
  /** Whether any board has had these very bytes. */
  isKnown(sha256: string): boolean;
}

export function startsWith(data: Uint8Array, start: Content | null | undefined): start is Content {
  return !!start && start.size > 0 && sha256Of(data.subarray(0, start.size)) === start.sha256;
}

export function contentQueries(db: Database): Contents {
  const select = db.prepare<[string, string], { stream: number; size: number }>(
    'SELECT stream, size FROM contents WHERE board_id = ? AND sha256 = ?',
  );
  const selectAny = db.prepare('SELECT 1 FROM contents WHERE sha256 = ?');
  const selectPieces = db
    .prepare<[number, number], Buffer>(
      'SELECT bytes FROM pieces WHERE stream = ? AND start < ? ORDER BY start',
    )
    .pluck();
  const selectPiece = db.prepare('SELECT 1 FROM pieces WHERE stream = ? AND start = ?');
  const nextStream = db.prepare<[], number>('SELECT coalesce(max(stream), 0) + 1 FROM pieces').pluck();
  const insertPiece = db.prepare('INSERT INTO pieces VALUES (?, ?, ?, ?)');
  const insert = db.prepare('INSERT INTO contents VALUES (?, ?, ?, ?)');

  return {
    read(boardId, sha256) {
      const content = select.get(boardId, sha256);
      const data = content && Buffer.concat(selectPieces.all(content.stream, content.size));
      // SQLite does not notice a bad page within a value.
      if (data && sha256Of(data) !== sha256) throw damaged(db.name, 'a stored file does not match its hash');
      return data;
    },
    add(boardId, sha256, data, grownFrom) {
      if (select.get(boardId, sha256)) return;
      const base = grownFrom && select.get(boardId, grownFrom.sha256);
      const { stream, size: start } =
        base && !selectPiece.get(base.stream, base.size) ? base : { stream: nextStream.get(), size: 0 };
      insertPiece.run(boardId, stream, start, data.subarray(start));
      insert.run(sha256, boardId, stream, data.length);
    },
    isKnown: (sha256) => selectAny.get(sha256) !== undefined,
  };
}
