import type { Database } from 'better-sqlite3';
import { indexedText, PART_TERM } from './terms.ts';

/** Characters that are indexed in one go, as the database does nothing else meanwhile. */
export const SLICE_LENGTH = 65_536;
/** A row, however short, takes as long to index as this many characters. */
const ROW_LENGTH = 64;

type Source = 'file' | 'message';
type Row = { id: number; boardId: string; text: string; isPart: number };

/** Puts stored texts in the full-text indexes. Much at once waits its turn, so that it holds up no other board. */
export interface Backlog {
  index(source: Source, id: number, boardId: string, text: string): void;
  /** The rows from `id` to `lastId`. */
  defer(source: Source, id: number, lastId?: number): void;
  waiting(): number;
  /** Indexes a slice of what waits. Says whether there may be more. */
  indexSome(): boolean;
}

export function searchBacklog(db: Database, onDeferred?: () => void): Backlog {
  const insertTerms = {
    file: db.prepare('INSERT INTO file_index (rowid, terms) VALUES (?, ?)'),
    message: db.prepare('INSERT INTO message_index (rowid, terms) VALUES (?, ?)'),
  };
  const selectNext = {
    file: db.prepare<[], Row>(`
      SELECT id, board_id AS boardId, text, part_length NOT NULL AS isPart
      FROM search_backlog CROSS JOIN file_texts USING (id) WHERE source = 'file' ORDER BY id LIMIT 1`),
    message: db.prepare<[], Row>(`
      SELECT b.id, board_id AS boardId, content AS text, 0 AS isPart
      FROM search_backlog b CROSS JOIN messages USING (id) CROSS JOIN conversations c ON c.id = conversation_id
      WHERE source = 'message' ORDER BY b.id LIMIT 1`),
  };
  const insert = {
    file: db.prepare(`INSERT INTO search_backlog SELECT 'file', id FROM file_texts WHERE id BETWEEN ? AND ?`),
    message: db.prepare(
      `INSERT INTO search_backlog SELECT 'message', id FROM messages WHERE id BETWEEN ? AND ?`,
    ),
  };
  const count = db.prepare<[], number>('SELECT count(*) FROM search_backlog').pluck();
  const remove = db.prepare('DELETE FROM search_backlog WHERE source = ? AND id = ?');

  return {
    index: (source, id, boardId, text) => void insertTerms[source].run(id, indexedText(boardId, text)),
    defer(source, id, lastId = id) {
      insert[source].run(id, lastId);
      onDeferred?.();
    },
    waiting: () => count.get() ?? 0,
    indexSome() {
      let left = SLICE_LENGTH;
      for (const source of ['message', 'file'] as const) {
        for (let row; left > 0 && (row = selectNext[source].get()); left -= ROW_LENGTH + row.text.length) {
          const terms = indexedText(row.boardId, row.text);
          insertTerms[source].run(row.id, row.isPart ? `${terms} ${PART_TERM}` : terms);
          remove.run(source, row.id);
        }
      }
      return left <= 0;
    },
  };
}
