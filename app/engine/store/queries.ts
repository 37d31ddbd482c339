import type { Database } from 'better-sqlite3';
import { type AlertQueries, alertQueries } from '../alerts/queries.ts';
import { messageLog } from '../chat/message-log.ts';
import { type ChatQueries, chatQueries } from '../chat/queries.ts';
import { type ConversationQueries, conversationQueries } from '../chat/conversation-queries.ts';
import { type CrashQueries, crashQueries } from '../crashes/queries.ts';
import { type BoardQueries, boardQueries } from '../fleet/queries.ts';
import { contentQueries } from '../memory/contents.ts';
import { type EditQueries, editQueries } from '../memory/edit-queries.ts';
import { type HistoryQueries, historyQueries } from '../memory/history-queries.ts';
import { type LibraryQueries, libraryQueries } from '../memory/library-queries.ts';
import { type FileQueries, fileQueries } from '../memory/queries.ts';
import { searchBacklog } from '../search/backlog.ts';
import { fileIndex } from '../search/file-index.ts';
import { type SearchQueries, searchQueries } from '../search/queries.ts';
import { type KnownSettings, knownSettings } from '../setup/known-settings.ts';
import { type SealedQueries, sealedQueries } from '../setup/queries.ts';
import { type CursorQueries, cursorQueries } from '../telemetry/cursor-queries.ts';
import { type HeapLowQueries, heapLowQueries } from '../telemetry/heap-lows.ts';
import { type HeapQueries, heapQueries } from '../telemetry/heap-queries.ts';
import { type LogQueries, logQueries } from '../telemetry/log-queries.ts';
import { type UpdateQueries, updateQueries } from '../updates/queries.ts';
import { eraseBoards } from './erasure.ts';
import { type PreferenceQueries, preferenceQueries } from './preference-queries.ts';

/**
 * Each feature's SQL. A call is all or nothing, and may be undone and run again, so it leaves its arguments as they
 * are. Those of `upkeep` run once, outside any transaction.
 */
export interface Queries {
  preferences: PreferenceQueries;
  boards: BoardQueries;
  files: FileQueries;
  edits: EditQueries;
  history: HistoryQueries;
  library: LibraryQueries;
  search: SearchQueries;
  settings: KnownSettings;
  profiles: SealedQueries;
  boardNotes: SealedQueries;
  upkeep: { eraseBoards(boardIds: string[]): void };
  chat: ChatQueries;
  conversations: ConversationQueries;
  cursors: CursorQueries;
  logs: LogQueries;
  heap: HeapQueries;
  heapLows: HeapLowQueries;
  crashes: CrashQueries;
  alerts: AlertQueries;
  updates: UpdateQueries;
}

export function prepareQueries(db: Database, onBacklog?: () => void): Queries {
  const contents = contentQueries(db);
  const edits = editQueries(db, contents);
  const cursors = cursorQueries(db);
  const backlog = searchBacklog(db, onBacklog);
  return {
    preferences: preferenceQueries(db),
    boards: boardQueries(db),
    files: fileQueries(db, {
      contents,
      edits,
      messages: messageLog(db, backlog),
      index: fileIndex(db, backlog),
    }),
    edits,
    history: historyQueries(db, contents),
    library: libraryQueries(db),
    search: searchQueries(db, backlog),
    settings: knownSettings(db),
    profiles: sealedQueries(db, 'profiles', 'name'),
    boardNotes: sealedQueries(db, 'board_notes', 'board_id'),
    upkeep: { eraseBoards: (boardIds) => eraseBoards(db, boardIds) },
    chat: chatQueries(db),
    conversations: conversationQueries(db),
    cursors,
    logs: logQueries(db, cursors),
    heap: heapQueries(db, cursors),
    heapLows: heapLowQueries(db),
    crashes: crashQueries(db),
    alerts: alertQueries(db),
    updates: updateQueries(db),
  };
}
