import type { Database } from 'better-sqlite3';
import type { SessionLine } from '../../../firmware/protocol/sessions.ts';
import { type Backlog, SLICE_LENGTH } from '../search/backlog.ts';
import { NEWLINE, parseLines } from './session-lines.ts';

export type StoredLine = Omit<SessionLine, 'turn'> & { turn: string | null };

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
  const selectAll = db.prepare<[number], StoredLine>(
    'SELECT role, content, ts, turn FROM messages WHERE conversation_id = ?',
  );
  const insert = db.prepare('INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?)');

  /** A trimmed or restored file repeats what is stored. Lines are counted, as a chat can say one thing twice. */
  const unseen = (id: number, lines: SessionLine[]): SessionLine[] => {
    if (!selectAll.get(id)) return lines;
    const stored = new Map(lines.map((line) => [keyOf(line), 0]));
    for (const line of selectAll.iterate(id)) {
      const count = stored.get(keyOf(line));
      if (count !== undefined) stored.set(keyOf(line), count + 1);
    }
    return lines.filter((line) => {
      const left = stored.get(keyOf(line)) ?? 0;
      stored.set(keyOf(line), left - 1);
      return left <= 0;
    });
  };

  return {
    take(boardId, path, data, { hasGrown, isNews }) {
      const { id = 0, parsed = 0 } = open.get(boardId, path) ?? {};
      const from = hasGrown ? parsed : 0;
      const lines = parseLines(data.subarray(from));
      for (const { role, ts, turn, content } of hasGrown ? lines : unseen(id, lines)) {
        const row = Number(insert.run(id, role, ts, turn ?? null, content).lastInsertRowid);
        if (data.length - from > SLICE_LENGTH) backlog.defer('message', row);
        else backlog.index('message', row, boardId, content);
      }
      if (!isNews && parsed === 0) setRead.run(id);
      // An unfinished last line is read again once the rest of it has come.
      const end = Math.max(from, data.lastIndexOf(NEWLINE) + 1);
      setParsed.run(parseLines(data.subarray(end)).length > 0 ? data.length : end, id);
    },
  };
}

function keyOf({ role, ts, turn, content }: SessionLine | StoredLine): string {
  return `${role} ${ts} ${turn ?? ''} ${content}`;
}
