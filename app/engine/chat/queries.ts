import type { Database } from 'better-sqlite3';
import { sessionPath } from '../../../firmware/protocol/sessions.ts';
import type { Turn } from '../../api/chat-records.ts';
import type { Params, Results } from '../../api/methods.ts';
import type { FileData } from '../memory/history-queries.ts';
import { joinHistory, timeOf } from './history.ts';
import type { StoredLine } from './message-log.ts';

const CONTEXT_LINES = 10;

export interface ChatQueries {
  save(boardId: string, turn: Turn): void;
  running(): { boardId: string; turn: Turn }[];
  history(query: Params<'chat.history'>): Results['chat.history'];
  around(messageId: number): Results['search.context'];
  lastAskedAt(boardId: string, path: string): number | null;
  /** Each conversation as a session file, with the lines that the board has dropped. */
  whole(boardId: string): FileData[];
}

type Row = StoredLine & { id: number };

export function chatQueries(db: Database): ChatQueries {
  // A turn keeps its row, as the rows give the order whatever the clock has done.
  const upsert = db.prepare(`
    INSERT INTO turns VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET (board_id, at, state, turn, path, unread) =
      (excluded.board_id, excluded.at, excluded.state, excluded.turn, excluded.path, excluded.unread)`);
  const selectRunning = db.prepare<[], { boardId: string; turn: string }>(
    `SELECT board_id AS boardId, turn FROM turns WHERE state = 'running'`,
  );
  const selectPaths = db
    .prepare<[string], string>('SELECT path FROM conversations WHERE board_id = ? ORDER BY path')
    .pluck();
  const lines = 'SELECT id, role, content, ts, turn FROM messages WHERE conversation_id =';
  const conversation = '(SELECT id FROM conversations WHERE board_id = @boardId AND path = @path)';
  const selectLast = db.prepare<Params<'chat.history'>, Row>(
    `${lines} ${conversation} ORDER BY id DESC LIMIT @limit`,
  );
  const selectTurns = db
    .prepare<{ boardId: string; path: string; firstLine: number }, string>(
      `SELECT turn FROM turns WHERE board_id = @boardId AND path = @path AND id NOT IN (
         SELECT turn FROM messages WHERE conversation_id = ${conversation} AND id < @firstLine AND turn NOT NULL)
       ORDER BY rowid`,
    )
    .pluck();
  const side = (condition: string): string =>
    `SELECT * FROM (${lines} (SELECT conversation_id FROM messages WHERE id = @id) AND ${condition} LIMIT ${CONTEXT_LINES})`;
  const selectAround = db.prepare<{ id: number }, Row>(
    `${side('id < @id ORDER BY id DESC')} UNION ALL ${side('id >= @id ORDER BY id')} ORDER BY id`,
  );
  const parse = (json: string): Turn => JSON.parse(json) as Turn;

  return {
    save(boardId, turn) {
      const path = sessionPath({ channel: 'app', chatId: turn.chatId });
      const isUnread = turn.state === 'done' || turn.state === 'failed';
      upsert.run(turn.id, boardId, turn.at, turn.state, JSON.stringify(turn), path, Number(isUnread));
    },
    running: () => selectRunning.all().map(({ boardId, turn }) => ({ boardId, turn: parse(turn) })),
    history({ boardId, path, limit }) {
      // A turn takes two lines, and a queue of them may straddle the start.
      const last = selectLast.all({ boardId, path, limit: 2 * limit + 2 * CONTEXT_LINES }).reverse();
      const own = selectTurns.all({ boardId, path, firstLine: last[0]?.id ?? 0 });
      const items = joinHistory(last, own.map(parse));
      return { items: items.slice(-limit), hasEarlier: items.length > limit };
    },
    around: (messageId) =>
      selectAround
        .all({ id: messageId })
        .map(({ id, role, content, ts }) => ({ id, kind: 'message', role, text: content, at: timeOf(ts) })),
    lastAskedAt: (boardId, path) =>
      timeOf(selectLast.all({ boardId, path, limit: 2 }).find(({ role }) => role === 'user')?.ts ?? 0),
    whole: (boardId) =>
      selectPaths.all(boardId).map((path) => {
        const all = selectLast.all({ boardId, path, limit: -1 }).reverse();
        const text = all.map(
          ({ role, content, ts, turn }) =>
            `${JSON.stringify({ role, content, ts, turn: turn ?? undefined })}\n`,
        );
        return { path, data: Buffer.from(text.join('')) };
      }),
  };
}
