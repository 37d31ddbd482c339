import type { Database } from 'better-sqlite3';
import { APP_SESSION_PATH, parseSessionPath } from '../../../firmware/protocol/sessions.ts';
import type { Conversation } from '../../api/chat-records.ts';
import type { Params } from '../../api/methods.ts';
import { timeOf } from './history.ts';

const TITLE_LENGTH = 80;

export interface ConversationQueries {
  list(boardId: string): Conversation[];
  markRead(what: Params<'chat.markRead'>): void;
  unreadBoards(): string[];
}

interface Row {
  path: string;
  title: string | null;
  seconds: number | null;
  unread: number;
}

/** Of conversation `c`. A reply to this computer counts as its turn, which is known before the file is synced. */
const UNREAD_MESSAGES = `FROM messages WHERE conversation_id = c.id AND id > c.read_id AND role = 'assistant'
  AND NOT EXISTS (SELECT 1 FROM turns WHERE turns.id = messages.turn)`;

/** The schedule talks to itself all day. */
const canBeUnread = (path: string): boolean => (parseSessionPath(path)?.channel ?? 'system') !== 'system';

export function conversationQueries(db: Database): ConversationQueries {
  const selectSynced = db.prepare<[string], Row>(`
    SELECT path, (SELECT count(*) ${UNREAD_MESSAGES}) AS unread,
      (SELECT substr(content, 1, ${TITLE_LENGTH}) FROM messages WHERE conversation_id = c.id ORDER BY id) AS title,
      (SELECT ts FROM messages WHERE conversation_id = c.id ORDER BY id DESC) AS seconds
    FROM conversations c WHERE board_id = ?`);
  const selectOwn = db.prepare<[string], Row>(`
    SELECT path, sum(unread) AS unread, max(at) / 1000.0 AS seconds,
      (SELECT substr(turn ->> 'text', 1, ${TITLE_LENGTH}) FROM turns
       WHERE board_id = t.board_id AND path = t.path ORDER BY at) AS title
    FROM turns t WHERE board_id = ? GROUP BY path`);
  const selectUnread = db.prepare<[], { boardId: string; path: string }>(`
    SELECT board_id AS boardId, path FROM conversations c WHERE EXISTS (SELECT 1 ${UNREAD_MESSAGES})
    UNION SELECT board_id, path FROM turns WHERE unread`);
  const readTurn = db.prepare('UPDATE turns SET unread = 0 WHERE board_id = ? AND id = ?');
  const readTurns = db.prepare('UPDATE turns SET unread = 0 WHERE unread AND board_id = ? AND path = ?');
  const readMessages = db.prepare(`
    UPDATE conversations AS c SET read_id = ifnull((SELECT max(id) FROM messages WHERE conversation_id = c.id), 0)
    WHERE board_id = ? AND path = ?`);

  return {
    list(boardId) {
      const main: Row = { path: APP_SESSION_PATH, title: null, seconds: null, unread: 0 };
      const rows = [main, ...selectSynced.all(boardId), ...selectOwn.all(boardId)];
      const conversations = [...Map.groupBy(rows, ({ path }) => path)].flatMap(([path, parts]) => {
        const chat = parseSessionPath(path);
        if (!chat) return [];
        return {
          path,
          ...chat,
          title: parts.find(({ title }) => title)?.title ?? null,
          lastAt: timeOf(Math.max(...parts.map(({ seconds }) => seconds ?? 0))),
          unread: canBeUnread(path) ? parts.reduce((sum, { unread }) => sum + unread, 0) : 0,
        };
      });
      const others = conversations.splice(1).sort((a, b) => (b.lastAt ?? 0) - (a.lastAt ?? 0));
      return [...conversations, ...others];
    },
    markRead({ boardId, chat }) {
      if ('turnId' in chat) readTurn.run(boardId, chat.turnId);
      else for (const update of [readTurns, readMessages]) update.run(boardId, chat.path);
    },
    unreadBoards: () => [
      ...new Set(selectUnread.all().flatMap(({ boardId, path }) => (canBeUnread(path) ? boardId : []))),
    ],
  };
}
