import type { Database } from 'better-sqlite3';
import type { Copy, FileVersion, RestorePoint } from '../../api/memory-records.ts';
import type { Contents } from './contents.ts';

const MAX_RESTORE_POINTS = 5000;

export interface FileData {
  path: string;
  data: Uint8Array;
}

export interface HistoryQueries {
  /** Newest first. */
  versions(boardId: string, path: string): FileVersion[];
  /** The files that the board had then. Undefined if its record begins later. */
  filesAt(boardId: string, at: number): FileData[] | undefined;
  restorePoints(boardId: string): RestorePoint[];
  /** Of the files whose path is in the range, on the boards that have them or will. */
  copies(firstPath: string, lastPath: string): (Copy & { path: string })[];
}

export function historyQueries(db: Database, contents: Contents): HistoryQueries {
  const selectVersions = db.prepare<[string, string], Omit<FileVersion, 'unsent'> & { unsent: number }>(`
    SELECT id AS version, sha256, size, seen_at AS seenAt, author, unsent
    FROM file_versions WHERE board_id = ? AND path = ? ORDER BY id DESC`);
  // A time only picks the moment. Ids say what came before it, as the clock may have been set since.
  const onBoard = 'board_id = @boardId AND NOT unsent';
  const selectAt = db.prepare<object, { path: string; sha256: string | null }>(`
    SELECT path, sha256, max(id) FROM file_versions WHERE ${onBoard} AND id <= (
      SELECT id FROM file_versions WHERE ${onBoard} AND seen_at <= @at ORDER BY seen_at DESC, id DESC LIMIT 1)
    GROUP BY path ORDER BY path`);
  const selectPoints = db.prepare<[string], RestorePoint>(`
    SELECT seen_at AS at, count(sha256) AS written, count(*) - count(sha256) AS removed, min(path) AS path
    FROM file_versions WHERE board_id = ? AND NOT unsent
    GROUP BY seen_at ORDER BY max(id) DESC LIMIT ${MAX_RESTORE_POINTS}`);
  const selectCopies = db.prepare<{ first: string; last: string }, Copy & { path: string }>(`
    SELECT board_id AS boardId, path, max(sha256) AS sha256, max(edit) AS edit FROM (
      SELECT files.board_id, files.path, sha256, NULL AS edit FROM files JOIN file_versions ON id = version_id
      WHERE files.path BETWEEN @first AND @last AND sha256 NOT NULL
      UNION ALL SELECT board_id, path, NULL, state FROM edits WHERE path BETWEEN @first AND @last)
    GROUP BY path, board_id`);

  return {
    versions: (boardId, path) =>
      selectVersions.all(boardId, path).map((version) => ({ ...version, unsent: version.unsent === 1 })),
    filesAt(boardId, at) {
      const versions = selectAt.all({ boardId, at });
      if (versions.length === 0) return undefined;
      return versions.flatMap(({ path, sha256 }) => {
        const data = sha256 && contents.read(boardId, sha256);
        return data ? { path, data } : [];
      });
    },
    restorePoints: (boardId) => selectPoints.all(boardId),
    copies: (first, last) => selectCopies.all({ first, last }),
  };
}
