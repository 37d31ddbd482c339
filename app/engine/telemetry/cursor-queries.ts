import type { Database } from 'better-sqlite3';

/** The last line or sample stored from a board. It is saved with them, so a restart neither repeats nor skips. */
export interface Cursor {
  boardId: string;
  stream: 'logs' | 'heap';
  bootId: string;
  seq: number;
}

export interface CursorQueries {
  all(): Cursor[];
  save(cursor: Cursor): void;
}

export function cursorQueries(db: Database): CursorQueries {
  const select = db.prepare<[], Cursor>(
    'SELECT board_id AS boardId, stream, boot_id AS bootId, seq FROM cursors',
  );
  const replace = db.prepare('REPLACE INTO cursors VALUES (@boardId, @stream, @bootId, @seq)');
  return {
    all: () => select.all(),
    save: (cursor) => void replace.run(cursor),
  };
}
