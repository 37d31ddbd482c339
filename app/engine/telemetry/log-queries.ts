import type { Database } from 'better-sqlite3';
import type { Params } from '../../api/methods.ts';
import type { LogEntry } from '../../api/records.ts';
import type { Cursor, CursorQueries } from './cursor-queries.ts';

export interface LogDelivery {
  cursor: Cursor;
  lines: Omit<LogEntry, 'id' | 'boardId'>[];
}

export interface LogQueries {
  /** Gives each delivery's first id; the rest follow from it. */
  add(deliveries: LogDelivery[]): number[];
  find(query: Params<'logs.query'>): LogEntry[];
  /** Removes up to `limit` of the oldest lines, beyond the newest `keep`. Says whether more remain to remove. */
  trim(keep: number, limit: number): boolean;
}

const LEVELS = 'EWID';

export function logQueries(db: Database, cursors: CursorQueries): LogQueries {
  const insert = db.prepare('INSERT INTO logs VALUES (NULL, ?, @at, @level, @tag, @text, @lostBefore)');
  const select = (boards: string): string => `
    SELECT id, board_id AS boardId, at, level, tag, text, lost_before AS lostBefore FROM logs
    WHERE ${boards} AND id > @afterId AND id < @beforeId AND instr(@levels, level)
      AND (@pattern IS NULL OR text LIKE @pattern ESCAPE '\\' OR tag LIKE @pattern ESCAPE '\\')
    ORDER BY id DESC LIMIT @limit`;
  const ofOne = db.prepare<object, LogEntry>(select(`board_id = @boards ->> 0`));
  // The plus keeps the index out of it: walking back by id needs no sort.
  const ofMany = db.prepare<object, LogEntry>(select('+board_id IN (SELECT value FROM json_each(@boards))'));
  const removeOldest = db.prepare(`
    DELETE FROM logs WHERE id IN (SELECT id FROM logs WHERE id <= (SELECT max(id) FROM logs) - ? ORDER BY id LIMIT ?)`);

  return {
    add: (deliveries) =>
      deliveries.map(({ cursor, lines }) => {
        cursors.save(cursor);
        const ids = lines.map((line) => insert.run(cursor.boardId, line).lastInsertRowid);
        return Number(ids[0]);
      }),
    find: ({ boardIds, search, level = 'D', afterId = 0, beforeId = Number.MAX_SAFE_INTEGER, limit }) =>
      (boardIds.length === 1 ? ofOne : ofMany)
        .all({
          boards: JSON.stringify(boardIds),
          levels: LEVELS.slice(0, LEVELS.indexOf(level) + 1),
          pattern: search ? `%${search.replace(/[%_\\]/g, '\\$&')}%` : null,
          afterId,
          beforeId,
          limit,
        })
        .reverse(),
    trim: (keep, limit) => removeOldest.run(keep, limit).changes === limit,
  };
}
