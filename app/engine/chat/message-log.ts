import type { Database } from 'better-sqlite3';
import type { SessionLine } from '../../../firmware/protocol/sessions.ts';
import { type Backlog, SLICE_LENGTH } from '../search/backlog.ts';
import { NEWLINE, parseLines } from './session-lines.ts';

export type StoredLine = Omit<SessionLine, 'turn'> & { turn: string | null };
type Fields = [role: string, ts: number, turn: string | null, content: string];

/** Every line that a session file has ever held, once, in the order in which they were first seen. */
export interface MessageLog {
  /** `hasGrown` says that the version taken before is the start of this one. A new file that is no news starts as read. */
  take(boardId: string, path: string, data: Uint8Array, how: { hasGrown: boolean; isNews: boolean }): void;
}

export function messageLog(db: Database, backlog: Backlog): MessageLog {
  const open = db.prepare<[string, string], { id: number; parsed: number }>(`
    INSERT INTO conversations VALUES (NULL, ?, ?, 0, 0) ON CONFLICT DO UPDATE SET path = path
    RETURNING id, parsed_bytes AS parsed`);
  const setParsed = db.prepare('UPDATE conversations SET parsed_bytes = ? WHERE id = ?');
  const setRead = db.prepare(`
    UPDATE conversations AS c SET read_id = ifnull((SELECT max(id) FROM messages WHERE conversation_id = c.id), 0)
    WHERE id = ?`);
  const selectBetween = db
    .prepare<[number, number, number], Fields>(
      'SELECT role, ts, turn, content FROM messages WHERE conversation_id = ? AND ts BETWEEN ? AND ?',
    )
    .raw();
  const insert = db.prepare('INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?)');

  /** A trimmed or restored file repeats what is stored. Lines are counted, as a chat can say one thing twice. */
  const unseen = (id: number, lines: SessionLine[]): SessionLine[] => {
    const first = lines.reduce((least, { ts }) => Math.min(least, ts), Infinity);
    const last = lines.reduce((most, { ts }) => Math.max(most, ts), -Infinity);
    if (!selectBetween.get(id, first, last)) return lines;
    // Only the file's own lines are kept in memory, as the record may be many times longer.
    const stored = new Map<string, { left: number }>();
    const counts = lines.map(({ role, ts, turn = null, content }) => {
      const key = keyOf([role, ts, turn, content]);
      let count = stored.get(key);
      if (!count) stored.set(key, (count = { left: 0 }));
      return count;
    });
    for (const fields of selectBetween.iterate(id, first, last)) {
      const count = stored.get(keyOf(fields));
      if (count) count.left++;
    }
    return lines.filter((_, at) => !counts[at] || counts[at].left-- <= 0);
  };

  return {
    take(boardId, path, data, { hasGrown, isNews }) {
      const { id = 0, parsed = 0 } = open.get(boardId, path) ?? {};
      const from = hasGrown ? parsed : 0;
      const lines = parseLines(data.subarray(from));
      const isLong = data.length - from > SLICE_LENGTH;
      const added = (hasGrown ? lines : unseen(id, lines)).map(({ role, ts, turn, content }) => {
        const row = Number(insert.run(id, role, ts, turn ?? null, content).lastInsertRowid);
        if (!isLong) backlog.index('message', row, boardId, content);
        return row;
      });
      if (isLong && added[0]) backlog.defer('message', added[0], added.at(-1));
      if (!isNews && parsed === 0) setRead.run(id);
      // An unfinished last line is read again once the rest of it has come.
      const end = Math.max(from, data.lastIndexOf(NEWLINE) + 1);
      setParsed.run(parseLines(data.subarray(end)).length > 0 ? data.length : end, id);
    },
  };
}

function keyOf([role, ts, turn, content]: Fields): string {
  return `${role} ${ts} ${turn ?? ''} ${content}`;
}
