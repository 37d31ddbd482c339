import type { Database } from 'better-sqlite3';
import { APP_SESSION_PATH } from '../../../firmware/protocol/sessions.ts';
import type { Params, Results } from '../../api/methods.ts';
import type { Turn } from '../../api/records.ts';
import type { FileQueries } from '../memory/queries.ts';
import { joinHistory } from './history.ts';

export interface ChatQueries {
  save(boardId: string, turn: Turn): void;
  running(): { boardId: string; turn: Turn }[];
  history(query: Params<'chat.history'>): Results['chat.history'];
}

export function chatQueries(db: Database, files: FileQueries): ChatQueries {
  const replace = db.prepare('REPLACE INTO turns VALUES (?, ?, ?, ?, ?)');
  const selectRunning = db.prepare<[], { boardId: string; turn: string }>(
    `SELECT board_id AS boardId, turn FROM turns WHERE state = 'running'`,
  );
  const selectTurns = db
    .prepare<[string], string>('SELECT turn FROM turns WHERE board_id = ? ORDER BY at')
    .pluck();
  const parse = (json: string): Turn => JSON.parse(json) as Turn;
  return {
    save: (boardId, turn) => void replace.run(turn.id, boardId, turn.at, turn.state, JSON.stringify(turn)),
    running: () => selectRunning.all().map(({ boardId, turn }) => ({ boardId, turn: parse(turn) })),
    history({ boardId, path, limit }) {
      const text = new TextDecoder().decode(files.read(boardId, path)?.data);
      const items = joinHistory(text, path === APP_SESSION_PATH ? selectTurns.all(boardId).map(parse) : []);
      return { items: items.slice(-limit), hasEarlier: items.length > limit };
    },
  };
}
