import type { Database } from 'better-sqlite3';
import type { Setting } from '../../api/records.ts';

/** Each board's settings as it last gave them, which is with its secrets masked. */
export interface KnownSettings {
  get(boardId: string): Setting[] | undefined;
  set(boardId: string, settings: Setting[]): void;
}

export function knownSettings(db: Database): KnownSettings {
  const select = db
    .prepare<[string], string>('SELECT settings FROM known_settings WHERE board_id = ?')
    .pluck();
  const replace = db.prepare('REPLACE INTO known_settings VALUES (?, ?)');
  return {
    get(boardId) {
      const json = select.get(boardId);
      return json === undefined ? undefined : (JSON.parse(json) as Setting[]);
    },
    set: (boardId, settings) => void replace.run(boardId, JSON.stringify(settings)),
  };
}
