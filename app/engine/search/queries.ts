import type { Database } from 'better-sqlite3';
import type { SearchHit } from '../../api/memory-records.ts';
import type { Params, Results } from '../../api/methods.ts';
import { timeOf } from '../chat/history.ts';
import type { Backlog } from './backlog.ts';
import { matchExpression, parseQuery, type Phrase } from './query.ts';
import { snippetOf } from './snippet.ts';
import { PART_TERM } from './terms.ts';

export interface SearchQueries extends Pick<Backlog, 'indexSome' | 'waiting'> {
  /** Files first, then messages, then what files once said; within each, what was stored last comes first. */
  query(query: Params<'search.query'>): Results['search.query'];
}

type Row = Omit<SearchHit, 'snippet' | 'marks'> & { text: string };
type Found = Row & { id: number };
type PartOf = { id: number; version: number };

const FILE_COLUMNS = `t.id, t.board_id AS boardId, t.path, iif(former, 'former', 'file') AS kind, version_id AS version,
  NULL AS messageId, seen_at AS at, text`;

export function searchQueries(db: Database, backlog: Backlog): SearchQueries {
  const selectWhole = db.prepare<[string, number, number], Found>(`
    SELECT ${FILE_COLUMNS}
    FROM file_index CROSS JOIN file_texts t ON t.id = file_index.rowid CROSS JOIN file_versions v ON v.id = version_id
    WHERE file_index MATCH ? AND former = ? ORDER BY file_index.rowid DESC LIMIT ?`);
  const selectParts = db.prepare<[string, number], PartOf>(`
    SELECT max(id) AS id, version_id AS version FROM file_index CROSS JOIN file_texts ON id = file_index.rowid
    WHERE file_index MATCH ? AND former = ? GROUP BY version_id ORDER BY 1 DESC`);
  const selectAnyPart = db.prepare(
    `SELECT 1 FROM file_index WHERE file_index MATCH '"${PART_TERM}"' LIMIT 1`,
  );
  const selectText = db.prepare<[number], Found>(
    `SELECT ${FILE_COLUMNS} FROM file_texts t JOIN file_versions v ON v.id = version_id WHERE t.id = ?`,
  );
  const selectMessages = db.prepare<[string, number], Row>(`
    SELECT board_id AS boardId, path, 'message' AS kind, NULL AS version, m.id AS messageId, ts AS at, content AS text
    FROM message_index CROSS JOIN messages m ON m.id = message_index.rowid CROSS JOIN conversations c ON c.id = conversation_id
    WHERE message_index MATCH ? ORDER BY message_index.rowid DESC LIMIT ?`);

  /** A long text is one hit, even if each phrase is in another of its parts. */
  const findFiles = (
    phrases: Phrase[],
    boardIds: string[] | undefined,
    former: number,
    limit: number,
  ): Row[] => {
    const whole = selectWhole.all(
      `(${matchExpression(phrases, boardIds)}) NOT "${PART_TERM}"`,
      former,
      limit,
    );
    const [first = [], ...others] = (selectAnyPart.get() ? phrases : []).map((phrase) =>
      selectParts.all(`"${PART_TERM}" AND ${matchExpression([phrase], boardIds)}`, former),
    );
    const versions = others.map((parts) => new Set(parts.map(({ version }) => version)));
    const long = first
      .filter(({ version }) => versions.every((found) => found.has(version)))
      .slice(0, limit)
      .flatMap(({ id }) => selectText.all(id));
    return [...whole, ...long].sort((a, b) => b.id - a.id).map(({ id: _, ...row }) => row);
  };

  return {
    indexSome: () => backlog.indexSome(),
    waiting: () => backlog.waiting(),
    query({ text, boardIds, limit }) {
      const phrases = parseQuery(text);
      if (phrases.length === 0 || boardIds?.length === 0) return { hits: [], hasMore: false };
      const sources = [
        (most: number) => findFiles(phrases, boardIds, 0, most),
        (most: number) => selectMessages.all(matchExpression(phrases, boardIds), most),
        (most: number) => findFiles(phrases, boardIds, 1, most),
      ];
      const rows: Row[] = [];
      for (const find of sources) if (rows.length <= limit) rows.push(...find(limit + 1 - rows.length));
      const hits = rows.slice(0, limit).map(({ text: found, ...hit }) => ({
        ...hit,
        at: hit.kind === 'message' ? timeOf(hit.at ?? 0) : hit.at,
        ...snippetOf(found, phrases),
      }));
      return { hits, hasMore: rows.length > limit };
    },
  };
}
