import type { Database } from 'better-sqlite3';
import type { StorageUsage } from '../../../firmware/protocol/records.ts';
import type { FileListing, StoredFile } from '../../api/records.ts';
import { sha256Of } from '../sha256.ts';

export type Author = 'board' | 'app' | 'import';

export interface FileQueries {
  list(boardId: string): FileListing;
  read(boardId: string, path: string): (StoredFile & { data: Uint8Array }) | undefined;
  /** Makes each of these the current version. Earlier versions stay. */
  put(boardId: string, files: { path: string; data: Uint8Array }[], author: Author): void;
  /** Ends a sync: the paths leave the listing, and their versions stay. */
  finishSync(boardId: string, removedPaths: string[], usage: StorageUsage): void;
}

export function fileQueries(db: Database): FileQueries {
  const current = `
    SELECT files.path, size, sha256, seen_at AS seenAt
    FROM files JOIN file_versions ON id = version_id WHERE files.board_id = ?`;
  const selectAll = db.prepare<[string], StoredFile>(`${current} ORDER BY files.path`);
  const selectOne = db.prepare<[string, string], StoredFile>(`${current} AND files.path = ?`);
  const selectSync = db.prepare<[string], StorageUsage & { at: number }>(
    'SELECT at, total_bytes AS totalBytes, used_bytes AS usedBytes FROM syncs WHERE board_id = ?',
  );
  const selectPieces = db
    .prepare<[string], Buffer>(
      `WITH RECURSIVE chain (base, tail, depth) AS (
         SELECT base, tail, 0 FROM contents WHERE sha256 = ?
         UNION ALL SELECT contents.base, contents.tail, depth + 1 FROM contents JOIN chain ON sha256 = chain.base)
       SELECT tail FROM chain ORDER BY depth DESC`,
    )
    .pluck();
  const insertContent = db.prepare('INSERT INTO contents VALUES (?, ?, ?) ON CONFLICT DO NOTHING');
  const insertVersion = db.prepare('INSERT INTO file_versions VALUES (NULL, ?, ?, ?, ?, ?, ?)');
  const setCurrent = db.prepare('REPLACE INTO files VALUES (?, ?, ?)');
  const unsetCurrent = db.prepare('DELETE FROM files WHERE board_id = ? AND path = ?');
  const setSync = db.prepare('REPLACE INTO syncs VALUES (?, ?, @totalBytes, @usedBytes)');

  return {
    list(boardId) {
      const sync = selectSync.get(boardId);
      return {
        files: selectAll.all(boardId),
        syncedAt: sync?.at ?? null,
        usage: sync ? { totalBytes: sync.totalBytes, usedBytes: sync.usedBytes } : null,
      };
    },
    read(boardId, path) {
      const file = selectOne.get(boardId, path);
      return file && { ...file, data: Buffer.concat(selectPieces.all(file.sha256)) };
    },
    put(boardId, files, author) {
      for (const { path, data } of files) {
        const sha256 = sha256Of(data);
        const old = selectOne.get(boardId, path);
        if (old?.sha256 === sha256) continue;
        const base = old && old.size > 0 && sha256Of(data.subarray(0, old.size)) === old.sha256 ? old : null;
        insertContent.run(sha256, base?.sha256 ?? null, data.subarray(base?.size ?? 0));
        const version = insertVersion.run(boardId, path, sha256, data.length, Date.now(), author);
        setCurrent.run(boardId, path, version.lastInsertRowid);
      }
    },
    finishSync(boardId, removedPaths, usage) {
      for (const path of removedPaths) {
        insertVersion.run(boardId, path, null, 0, Date.now(), 'board');
        unsetCurrent.run(boardId, path);
      }
      setSync.run(boardId, Date.now(), usage);
    },
  };
}
