import type { Database } from 'better-sqlite3';
import { createHash } from 'node:crypto';
import { parseSessionPath } from '../../../firmware/protocol/sessions.ts';
import { messageLog } from '../chat/message-log.ts';
import { boardQueries } from '../fleet/queries.ts';
import { blankRecord } from '../fleet/record.ts';
import { contentQueries } from '../memory/contents.ts';
import { searchBacklog } from '../search/backlog.ts';
import { fileIndex } from '../search/file-index.ts';
import { BLOCK_LINES } from '../telemetry/log-index.ts';

/** They are made anew from the others. */
export const DERIVED_TABLES = ['files', 'log_blocks', 'log_extent', 'search_backlog'];

/** Makes rows that were saved one table at a time fit together again. Says whether any had to go. */
export function mend(db: Database): boolean {
  archiveUnknownBoards(db);
  const hasDropped = dropLooseEnds(db);
  db.exec(`
    INSERT INTO files SELECT board_id, path, max(id) FROM file_versions WHERE NOT unsent GROUP BY 1, 2;
    UPDATE log_extent SET (first_block, next_block) =
      (SELECT block, block FROM (SELECT coalesce(min(id), 0) / ${BLOCK_LINES} AS block FROM logs));
    -- The next sync compares every hash, and so fetches again what was lost.
    UPDATE syncs SET cursor = NULL`);
  rebuildSearch(db);
  return hasDropped;
}

/** SQLite has no checksums, so a bad page within a file's bytes shows only here. */
export function badContents(db: Database): { sha256: string; boardId: string }[] {
  const selectPieces = db
    .prepare<[number], Buffer>('SELECT bytes FROM pieces WHERE stream = ? ORDER BY start')
    .pluck();
  const all = db
    .prepare<[], { sha256: string; boardId: string; stream: number; size: number }>(
      'SELECT sha256, board_id AS boardId, stream, size FROM contents ORDER BY stream, size',
    )
    .all();
  return [...Map.groupBy(all, ({ stream }) => stream)].flatMap(([stream, contents]) => {
    const bytes = Buffer.concat(selectPieces.all(stream));
    const hash = createHash('sha256');
    return contents.filter(({ sha256, size }, index) => {
      hash.update(bytes.subarray(contents[index - 1]?.size ?? 0, size));
      return hash.copy().digest('hex') !== sha256;
    });
  });
}

/** A board whose own row is lost keeps its history, and has it back when it is adopted again. */
function archiveUnknownBoards(db: Database): void {
  const ids = db
    .prepare<[], string>('SELECT board_id FROM file_versions EXCEPT SELECT id FROM boards')
    .pluck()
    .all();
  boardQueries(db).save(ids.map((id) => ({ ...blankRecord(id), archivedAt: Date.now() })));
}

function dropLooseEnds(db: Database): boolean {
  const changes = db.prepare<[], number>('SELECT total_changes()').pluck();
  const before = changes.get();
  const references = db.prepare<[], { child: string; parent: string; column: string }>(`
    SELECT t.name AS child, "table" AS parent, "from" AS column
    FROM sqlite_schema t, pragma_foreign_key_list(t.name) WHERE t.type = 'table' ORDER BY t.rowid`);
  for (const { child, parent, column } of references.all()) {
    db.exec(`DELETE FROM "${child}" WHERE "${column}" NOT IN (SELECT id FROM "${parent}")`);
  }
  const dropContent = db.prepare('DELETE FROM contents WHERE sha256 = ? AND board_id = ?');
  for (const { sha256, boardId } of badContents(db)) dropContent.run(sha256, boardId);
  db.exec(`
    -- An append must not find the pieces beyond a lost one in its way.
    DELETE FROM pieces WHERE rowid NOT IN (
      SELECT pieces.rowid FROM (SELECT stream, max(size) AS size FROM contents GROUP BY 1) JOIN pieces USING (stream)
      WHERE start < max(size, 1));
    DELETE FROM file_versions AS v WHERE sha256 NOT NULL
      AND NOT EXISTS (SELECT 1 FROM contents WHERE sha256 = v.sha256 AND board_id = v.board_id);
    DELETE FROM edits WHERE version_id NOT IN (SELECT id FROM file_versions);
    DELETE FROM file_texts WHERE version_id NOT IN (SELECT id FROM file_versions)`);
  return changes.get() !== before;
}

/** Messages that were lost are read again from the session files that hold them. */
function rebuildSearch(db: Database): void {
  const backlog = searchBacklog(db);
  for (const source of ['file', 'message'] as const) backlog.defer(source, -Infinity, Infinity);
  const [contents, index, messages] = [contentQueries(db), fileIndex(db, backlog), messageLog(db, backlog)];
  const present = db.prepare<[], { boardId: string; path: string; id: number; sha256: string }>(`
    SELECT files.board_id AS boardId, files.path, id, sha256
    FROM files JOIN file_versions ON id = version_id WHERE sha256 NOT NULL`);
  for (const { boardId, path, id, sha256 } of present.all()) {
    const data = contents.read(boardId, sha256) ?? Buffer.alloc(0);
    if (parseSessionPath(path)) messages.take(boardId, path, data, { hasGrown: false, isNews: false });
    else index.update(boardId, path, id, data);
  }
  while (backlog.indexSome());
}
