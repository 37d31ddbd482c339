import type { Database } from 'better-sqlite3';
import { CRON_PATH } from '../../../firmware/protocol/job.ts';
import { indexedText, MAX_INDEXED_LENGTH } from './terms.ts';

export interface FileIndex {
  /** Makes a file's new text searchable. Lines that it has lost stay so, as part of the version that had them. */
  update(boardId: string, path: string, version: number, data: Uint8Array | null): void;
}

export function fileIndex(db: Database): FileIndex {
  const takePresent = db.prepare<[string, string], { version: number; text: string }>(
    'DELETE FROM file_texts WHERE board_id = ? AND path = ? AND NOT former RETURNING version_id AS version, text',
  );
  const insertText = db.prepare('INSERT INTO file_texts VALUES (NULL, ?, ?, ?, ?, ?)');
  const insertTerms = db.prepare('INSERT INTO file_index (rowid, terms) VALUES (?, ?)');

  return {
    update(boardId, path, version, data) {
      const add = (of: number, former: boolean, text: string): void => {
        if (text.trim() === '') return;
        const { lastInsertRowid } = insertText.run(boardId, path, of, Number(former), text);
        insertTerms.run(lastInsertRowid, indexedText(boardId, text));
      };
      const text =
        data && !data.includes(0)
          ? new TextDecoder().decode(data).slice(0, MAX_INDEXED_LENGTH).toWellFormed()
          : '';
      const old = takePresent.get(boardId, path);
      if (old && !text.startsWith(old.text)) {
        const kept = new Set(text.split(/\r?\n/));
        const isRunTime = (line: string): boolean => path === CRON_PATH && /^\s*"(last|next)_run"/.test(line);
        const lost = old.text.split(/\r?\n/).filter((line) => !kept.has(line) && !isRunTime(line));
        add(old.version, true, lost.join('\n'));
      }
      add(version, false, text);
    },
  };
}
