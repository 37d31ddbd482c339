import type { Database, Statement } from 'better-sqlite3';
import type { SearchHit } from '../../api/memory-records.ts';
import type { Params, Results } from '../../api/methods.ts';
import { timeOf } from '../chat/history.ts';
import { matchExpression, parseQuery } from './query.ts';
import { snippetOf } from './snippet.ts';

export interface SearchQueries {
  /** Files first, then messages, then what files once said; within each, what was stored last comes first. */
  query(query: Params<'search.query'>): Results['search.query'];
}

type Row = Omit<SearchHit, 'snippet' | 'marks'> & { text: string };

export function searchQueries(db: Database): SearchQueries {
  const files = (condition: string, kind: SearchHit['kind']): Statement<[string, number], Row> =>
    db.prepare(`
      SELECT t.board_id AS boardId, t.path, '${kind}' AS kind, version_id AS version, NULL AS messageId, seen_at AS at, text
      FROM file_index CROSS JOIN file_texts t ON t.id = file_index.rowid CROSS JOIN file_versions v ON v.id = version_id
      WHERE file_index MATCH ? AND ${condition} ORDER BY file_index.rowid DESC LIMIT ?`);
  const messages = db.prepare<[string, number], Row>(`
    SELECT board_id AS boardId, path, 'message' AS kind, NULL AS version, m.id AS messageId, ts AS at, content AS text
    FROM message_index CROSS JOIN messages m ON m.id = message_index.rowid CROSS JOIN conversations c ON c.id = conversation_id
    WHERE message_index MATCH ? ORDER BY message_index.rowid DESC LIMIT ?`);
  const sources = [files('NOT former', 'file'), messages, files('former', 'former')];

  return {
    query({ text, boardIds, limit }) {
      const phrases = parseQuery(text);
      if (phrases.length === 0 || boardIds?.length === 0) return { hits: [], hasMore: false };
      const match = matchExpression(phrases, boardIds);
      const rows: Row[] = [];
      for (const select of sources) {
        if (rows.length <= limit) rows.push(...select.all(match, limit + 1 - rows.length));
      }
      const hits = rows.slice(0, limit).map(({ text: found, ...hit }) => ({
        ...hit,
        at: hit.kind === 'message' ? timeOf(hit.at ?? 0) : hit.at,
        ...snippetOf(found, phrases),
      }));
      return { hits, hasMore: rows.length > limit };
    },
  };
}
