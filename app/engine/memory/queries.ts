import type { Database } from 'better-sqlite3';
import type { StorageUsage } from '../../../firmware/protocol/records.ts';
import { parseSessionPath } from '../../../firmware/protocol/sessions.ts';
import type { Author, FileListing, StoredFile } from '../../api/memory-records.ts';
import type { MessageLog } from '../chat/message-log.ts';
import type { FileIndex } from '../search/file-index.ts';
import { sha256Of } from '../sha256.ts';
import { type Contents, startsWith } from './contents.ts';
import type { EditQueries } from './edit-queries.ts';
import type { HistorySize } from './quota.ts';
import { prepareNewVersion } from './version-numbers.ts';

/** Null data is a removal. */
export interface FileChange {
  path: string;
  data: Uint8Array | null;
}

/** What each board holds, as far as the app knows. */
export interface FileQueries {
  list(boardId: string): FileListing;
  head(boardId: string, path: string): StoredFile | undefined;
  longerThan(boardId: string, bytes: number): StoredFile[];
  read(boardId: string, path: string): (StoredFile & { data: Uint8Array }) | undefined;
  content(boardId: string, sha256: string): Uint8Array | undefined;
  isKnown(sha256: string): boolean;
  history(boardId: string): HistorySize;
  acceptHistory(boardId: string, bytes: number): void;
  /** Takes in files that came another way than by sync, so that the next sync checks every hash. */
  put(boardId: string, files: FileChange[], author: Author): void;
  /**
   * Makes each of these the board's latest version. One that was queued in the app keeps its own author.
   * Gives the processor time that this took, in milliseconds.
   */
  record(boardId: string, files: FileChange[], author: Author, at: number): number;
  cursor(boardId: string): string | null;
  finishSync(boardId: string, usage: StorageUsage, cursor: string | null): void;
}

interface Parts {
  contents: Contents;
  edits: EditQueries;
  messages: MessageLog;
  index: FileIndex;
}

export function fileQueries(db: Database, { contents, edits, messages, index }: Parts): FileQueries {
  const latest = 'FROM files JOIN file_versions ON id = version_id WHERE files.board_id = ?';
  const present = `SELECT files.path, size, sha256, seen_at AS seenAt ${latest} AND sha256 NOT NULL`;
  const selectAll = db.prepare<[string], StoredFile>(`${present} ORDER BY files.path`);
  const selectOne = db.prepare<[string, string], StoredFile>(`${present} AND files.path = ?`);
  const selectLong = db.prepare<[string, number], StoredFile>(`${present} AND size >= ?`);
  const selectRemoved = db.prepare<[string], FileListing['removed'][number]>(
    `SELECT files.path, seen_at AS seenAt ${latest} AND sha256 IS NULL ORDER BY files.path`,
  );
  const selectSync = db.prepare<[string], StorageUsage & { at: number; cursor: string | null }>(
    'SELECT at, total_bytes AS totalBytes, used_bytes AS usedBytes, cursor FROM syncs WHERE board_id = ?',
  );
  const selectHistory = db.prepare<{ boardId: string }, HistorySize>(`
    SELECT (SELECT count(*) FROM file_versions WHERE board_id = @boardId) AS versions, total(size) AS bytes,
      ifnull((SELECT bytes FROM accepted_histories WHERE board_id = @boardId), 0) AS acceptedBytes
    FROM (SELECT max(c.size) AS size FROM file_versions AS v JOIN contents AS c USING (sha256, board_id)
          WHERE v.board_id = @boardId GROUP BY stream)`);
  const insertVersion = prepareNewVersion(db, { unsent: false });
  const setAccepted = db.prepare('REPLACE INTO accepted_histories VALUES (?, ?)');
  const setLatest = db.prepare('REPLACE INTO files VALUES (?, ?, ?)');
  const setSync = db.prepare('REPLACE INTO syncs VALUES (?, ?, @totalBytes, @usedBytes, ?)');

  const record: FileQueries['record'] = (boardId, files, author, at) => {
    const before = process.threadCpuUsage();
    // What a board said before its first sync, or what is imported, is history.
    const isNews = author === 'agent' && selectSync.get(boardId) !== undefined;
    for (const { path, data } of files) {
      const sha256 = data && sha256Of(data);
      const old = selectOne.get(boardId, path);
      const editor = edits.arrived(boardId, path, sha256);
      if ((old?.sha256 ?? null) === sha256) continue;
      const grownFrom = data && startsWith(data, old) ? old : null;
      if (data && sha256) contents.add(boardId, sha256, data, grownFrom);
      const row = insertVersion.run(boardId, path, sha256, data?.length ?? 0, at, editor ?? author);
      const version = Number(row.lastInsertRowid);
      setLatest.run(boardId, path, version);
      if (!parseSessionPath(path)) index.update(boardId, path, version, data);
      else if (data) messages.take(boardId, path, data, { hasGrown: grownFrom !== null, isNews });
    }
    const { user, system } = process.threadCpuUsage(before);
    return (user + system) / 1000;
  };

  return {
    list(boardId) {
      const sync = selectSync.get(boardId);
      return {
        files: selectAll.all(boardId),
        removed: selectRemoved.all(boardId),
        edits: edits.list(boardId),
        syncedAt: sync?.at ?? null,
        usage: sync?.totalBytes ? { totalBytes: sync.totalBytes, usedBytes: sync.usedBytes } : null,
      };
    },
    head: (boardId, path) => selectOne.get(boardId, path),
    longerThan: (boardId, bytes) => selectLong.all(boardId, bytes),
    read(boardId, path) {
      const file = selectOne.get(boardId, path);
      const data = file && contents.read(boardId, file.sha256);
      return file && data && { ...file, data };
    },
    content: (boardId, sha256) => contents.read(boardId, sha256),
    isKnown: (sha256) => contents.isKnown(sha256),
    history: (boardId) => selectHistory.get({ boardId }) ?? { versions: 0, bytes: 0, acceptedBytes: 0 },
    acceptHistory: (boardId, bytes) => void setAccepted.run(boardId, bytes),
    put(boardId, files, author) {
      record(boardId, files, author, Date.now());
      const { totalBytes = 0, usedBytes = 0 } = selectSync.get(boardId) ?? {};
      setSync.run(boardId, Date.now(), null, { totalBytes, usedBytes });
    },
    record,
    cursor: (boardId) => selectSync.get(boardId)?.cursor ?? null,
    finishSync: (boardId, usage, cursor) => void setSync.run(boardId, Date.now(), cursor, usage),
  };
}
