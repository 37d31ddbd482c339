import type { Database } from 'better-sqlite3';
import { type ChatQueries, chatQueries } from '../chat/queries.ts';
import { type BoardQueries, boardQueries } from '../fleet/queries.ts';
import { type FileQueries, fileQueries } from '../memory/queries.ts';
import { type CursorQueries, cursorQueries } from '../telemetry/cursor-queries.ts';
import { type HeapQueries, heapQueries } from '../telemetry/heap-queries.ts';
import { type LogQueries, logQueries } from '../telemetry/log-queries.ts';
import { type UpdateQueries, updateQueries } from '../updates/queries.ts';
import { type PreferenceQueries, preferenceQueries } from './preference-queries.ts';

/** Each feature's SQL. The worker runs every call as one transaction. */
export interface Queries {
  preferences: PreferenceQueries;
  boards: BoardQueries;
  files: FileQueries;
  chat: ChatQueries;
  cursors: CursorQueries;
  logs: LogQueries;
  heap: HeapQueries;
  updates: UpdateQueries;
}

export function prepareQueries(db: Database): Queries {
  const files = fileQueries(db);
  const cursors = cursorQueries(db);
  return {
    preferences: preferenceQueries(db),
    boards: boardQueries(db),
    files,
    chat: chatQueries(db, files),
    cursors,
    logs: logQueries(db, cursors),
    heap: heapQueries(db, cursors),
    updates: updateQueries(db),
  };
}
