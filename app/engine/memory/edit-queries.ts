import type { Database } from 'better-sqlite3';
import type { ErrorCode, ErrorData } from '../../api/errors.ts';
import type { Author, Edit, EditOutcome } from '../../api/memory-records.ts';
import { sha256Of } from '../sha256.ts';
import type { Contents } from './contents.ts';
import type { FileChange } from './queries.ts';
import { prepareNewVersion } from './version-numbers.ts';

export interface NewEdit extends FileChange {
  /** The version that was edited, or null if there was no file. */
  baseSha256: string | null;
}

export interface PendingEdit extends Edit {
  version: number;
  /** Of the problem. */
  code: ErrorCode | null;
}

/** Changes on their way to a board, one a file. Each is a version in the history from the moment it is saved. */
export interface EditQueries {
  /** Those that have any. */
  boards(): string[];
  list(boardId: string): PendingEdit[];
  /** Each takes the place of any earlier edit of its file. Gives their versions. */
  queue(boardId: string, edits: NewEdit[], author: Author): number[];
  /** The next three do nothing if the edit has been replaced meanwhile. */
  rebase(boardId: string, edit: PendingEdit, merged: NewEdit): number | null;
  hold(boardId: string, edit: PendingEdit, why: ErrorData): void;
  drop(boardId: string, edit: Pick<PendingEdit, 'path' | 'version'>): void;
  /** Notes that the board has this content. If an edit brought it there, gives the edit's author. */
  arrived(boardId: string, path: string, sha256: string | null): Author | undefined;
  outcomes(boardId: string, edits: Pick<PendingEdit, 'path' | 'version'>[]): EditOutcome[];
}

export function editQueries(db: Database, contents: Contents): EditQueries {
  const pending = `
    SELECT edits.path, id AS version, sha256, base_sha256 AS baseSha256, author, state, code, problem
    FROM edits JOIN file_versions ON id = version_id WHERE edits.board_id = ?`;
  const selectBoards = db.prepare<[], string>('SELECT DISTINCT board_id FROM edits').pluck();
  const selectAll = db.prepare<[string], PendingEdit>(`${pending} ORDER BY id`);
  const selectOne = db.prepare<[string, string], PendingEdit>(`${pending} AND edits.path = ?`);
  const selectArrived = db.prepare<[string, string, string | null], { id: number; author: Author }>(`
    SELECT id, author FROM edits JOIN file_versions USING (board_id, path)
    WHERE board_id = ? AND path = ? AND id >= first_version_id AND unsent AND sha256 IS ? ORDER BY id DESC`);
  const selectUnsent = db.prepare('SELECT 1 FROM file_versions WHERE id = ? AND path = ? AND unsent');
  const insertVersion = prepareNewVersion(db, { unsent: true });
  const deleteVersion = db.prepare('DELETE FROM file_versions WHERE id = ?');
  const where = 'WHERE board_id = ? AND path = ?';
  const begin = db.prepare(`REPLACE INTO edits VALUES (?, ?, ?, ?, ?, 'queued', NULL, NULL)`);
  const carryOn = db.prepare(
    `UPDATE edits SET version_id = ?, state = 'queued', code = NULL, problem = NULL ${where}`,
  );
  const setBase = db.prepare(`UPDATE edits SET base_sha256 = ?, first_version_id = ? ${where}`);
  const setState = db.prepare(
    `UPDATE edits SET state = ?, code = ?, problem = ? ${where} AND version_id = ?`,
  );
  const remove = db.prepare(`DELETE FROM edits ${where} AND version_id = ?`);

  const addVersion = (boardId: string, { path, data }: FileChange, author: Author): number => {
    const sha256 = data && sha256Of(data);
    if (data && sha256) contents.add(boardId, sha256, data, null);
    return Number(
      insertVersion.run(boardId, path, sha256, data?.length ?? 0, Date.now(), author).lastInsertRowid,
    );
  };

  return {
    boards: () => selectBoards.all(),
    list: (boardId) => selectAll.all(boardId),
    queue: (boardId, edits, author) =>
      edits.map((edit) => {
        const earlier = selectOne.get(boardId, edit.path);
        // To keep one's own side of a conflict makes no second version of it.
        const isSame = earlier?.state === 'conflict' && earlier.sha256 === (edit.data && sha256Of(edit.data));
        if (isSame) deleteVersion.run(earlier.version);
        const version = addVersion(boardId, edit, author);
        if (earlier?.sha256 === edit.baseSha256) carryOn.run(version, boardId, edit.path);
        else begin.run(boardId, edit.path, version, version, edit.baseSha256);
        return version;
      }),
    rebase(boardId, { path, version, author }, merged) {
      if (selectOne.get(boardId, path)?.version !== version) return null;
      const next = addVersion(boardId, merged, author);
      begin.run(boardId, path, next, next, merged.baseSha256);
      return next;
    },
    hold: (boardId, { path, version }, { code, message }) =>
      void setState.run(code === 'conflict' ? code : 'refused', code, message, boardId, path, version),
    drop: (boardId, { path, version }) => void remove.run(boardId, path, version),
    arrived(boardId, path, sha256) {
      const arrived = selectArrived.get(boardId, path, sha256);
      if (!arrived) return undefined;
      deleteVersion.run(arrived.id);
      remove.run(boardId, path, arrived.id);
      setBase.run(sha256, arrived.id, boardId, path);
      return arrived.author;
    },
    outcomes: (boardId, edits) =>
      edits.map(({ path, version }) => {
        if (!selectUnsent.get(version, path)) return { path, state: 'written', problem: null };
        const { state = 'merged', problem = null } = selectOne.get(boardId, path) ?? {};
        return { path, state, problem };
      }),
  };
}
