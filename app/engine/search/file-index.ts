import type { Database } from 'better-sqlite3';
import { CRON_PATH } from '../../../firmware/protocol/job.ts';
import { type Backlog, SLICE_LENGTH } from './backlog.ts';
import { MAX_QUERY_LENGTH } from './query.ts';

/** Ends between words, where there are any. */
const PART = new RegExp(`[^]{1,${SLICE_LENGTH}}\\S{0,1000}`, 'gu');
const LINE = /[^\r\n]+/g;
/** Past this many different ones, a line counts as lost though it may have stayed. */
const MAX_COMPARED_LINES = 200_000;

export interface FileIndex {
  /** Makes a file's new text searchable. Lines that it has lost stay so, as part of the version that had them. */
  update(boardId: string, path: string, version: number, data: Uint8Array | null): void;
}

interface Part {
  text: string;
  /** Null for a text that is short enough to be whole. */
  length: number | null;
}

export function fileIndex(db: Database, backlog: Backlog): FileIndex {
  const selectPresent = db.prepare<[string, string], Part & { id: number; version: number }>(`
    SELECT id, version_id AS version, text, part_length AS length
    FROM file_texts WHERE board_id = ? AND path = ? AND NOT former ORDER BY id`);
  const remove = db.prepare('DELETE FROM file_texts WHERE id = ?');
  const setVersion = db.prepare('UPDATE file_texts SET version_id = ? WHERE id = ?');
  const insert = db.prepare('INSERT INTO file_texts VALUES (NULL, ?, ?, ?, ?, ?, ?)');

  return {
    update(boardId, path, version, data) {
      const add = (of: number, former: boolean, parts: Part[]): void => {
        for (const { text, length } of parts) {
          const id = Number(insert.run(boardId, path, of, Number(former), text, length).lastInsertRowid);
          if (length === null) backlog.index('file', id, boardId, text);
          else backlog.defer('file', id);
        }
      };
      const text = data && !data.includes(0) ? new TextDecoder().decode(data) : '';
      const parts = partsOf(text);
      const old = selectPresent.all(boardId, path);
      // An append indexes only the end of a long file anew.
      const isKept = (row: Part, at: number): boolean =>
        row.length !== null && row.length === parts[at]?.length && row.text === parts[at].text;
      const firstChanged = old.findIndex((row, at) => !isKept(row, at));
      const kept = firstChanged < 0 ? old.length : firstChanged;
      old.forEach(({ id }, at) => (at < kept ? setVersion.run(version, id) : remove.run(id)));
      const oldText = old.map((row) => row.text.slice(0, row.length ?? undefined)).join('');
      if (old[0] && !text.startsWith(oldText))
        add(old[0].version, true, partsOf(lostLines(path, oldText, text)));
      add(version, false, parts.slice(kept));
    },
  };
}

/** Each part ends with the start of the next, so that no phrase falls between two. */
function partsOf(text: string): Part[] {
  if (text.trim() === '') return [];
  if (text.length <= SLICE_LENGTH) return [{ text, length: null }];
  return Array.from(text.matchAll(PART), ({ 0: { length }, index }) => ({
    text: text.slice(index, index + length + MAX_QUERY_LENGTH).toWellFormed(),
    length,
  }));
}

function lostLines(path: string, before: string, after: string): string {
  const kept = new Set<string>();
  for (const [line] of after.matchAll(LINE)) if (kept.add(line).size >= MAX_COMPARED_LINES) break;
  const isRunTime = (line: string): boolean => path === CRON_PATH && /^\s*"(last|next)_run"/.test(line);
  // A stretch at a time, as a list of millions of lines would fill the heap.
  return before.replace(/(?:[^\n]*\n){1,1000}|[^\n]+/g, (stretch) =>
    (stretch.match(LINE) ?? [])
      .map((line) => (kept.has(line) || isRunTime(line) ? '' : `${line}\n`))
      .join(''),
  );
}
