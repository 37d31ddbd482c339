import type { Database } from 'better-sqlite3';
import { HEARTBEAT_MS } from '../../../firmware/protocol/constants.ts';
import type { HeapFigures } from '../../../firmware/protocol/records.ts';
import type { Params } from '../../api/methods.ts';
import type { HeapHistory, HeapMark, HeapPoint } from '../../api/records.ts';
import type { Cursor, CursorQueries } from './cursor-queries.ts';

export interface HeapDelivery {
  cursor: Cursor;
  samples: (HeapFigures & { at: number })[];
  marks: HeapMark[];
}

export interface HeapQueries {
  add(deliveries: HeapDelivery[]): void;
  history(query: Params<'heap.history'>): HeapHistory;
  /** Keeps one row per `THIN_SPAN_MS` of what is older than `thinBefore`, and nothing older than `dropBefore`. */
  thin(boardId: string, thinBefore: number, dropBefore: number): void;
}

const THIN_SPAN_MS = 5 * 60_000;
const MAX_MARKS = 2000;

export function heapQueries(db: Database, cursors: CursorQueries): HeapQueries {
  const insertSample = db.prepare(`
    REPLACE INTO heap_samples VALUES (?, @at, 0, @internalFree, @internalLowest, @internalLargest,
                                      @psramFree, @psramLowest, @psramLargest)`);
  const insertMark = db.prepare('REPLACE INTO heap_marks VALUES (?, @at, @kind)');
  const inRange = 'board_id = @boardId AND at BETWEEN @from AND @to';
  const selectPoints = db.prepare<object, HeapPoint & { spanMs: number }>(`
    SELECT min(at) AS at, min(internal_free) AS internalFree, min(psram_free) AS psramFree, max(span_ms) AS spanMs
    FROM heap_samples WHERE ${inRange} GROUP BY at / CAST(@stepMs AS INTEGER) ORDER BY 1`);
  const selectMarks = db.prepare<object, HeapMark>(
    `SELECT at, kind FROM heap_marks WHERE ${inRange} ORDER BY at DESC LIMIT ${MAX_MARKS}`,
  );
  const unthinned = 'board_id = @boardId AND at < @before AND span_ms = 0';
  const insertThinned = db.prepare(`
    REPLACE INTO heap_samples
    SELECT board_id, min(at), ${THIN_SPAN_MS}, min(internal_free), min(internal_lowest), min(internal_largest),
           min(psram_free), min(psram_lowest), min(psram_largest)
    FROM heap_samples WHERE ${unthinned} GROUP BY at / ${THIN_SPAN_MS}`);
  const deleteUnthinned = db.prepare(`DELETE FROM heap_samples WHERE ${unthinned}`);
  const deleteOld = ['heap_samples', 'heap_marks'].map((table) =>
    db.prepare(`DELETE FROM ${table} WHERE board_id = ? AND at < ?`),
  );

  return {
    add(deliveries) {
      for (const { cursor, samples, marks } of deliveries) {
        cursors.save(cursor);
        samples.forEach((sample) => insertSample.run(cursor.boardId, sample));
        marks.forEach((mark) => insertMark.run(cursor.boardId, mark));
      }
    },
    history({ boardId, from, to, maxPoints }) {
      const stepMs = Math.max(1, Math.ceil((to - from) / maxPoints));
      const rows = selectPoints.all({ boardId, from, to, stepMs });
      return {
        points: rows.map(({ spanMs: _, ...point }) => point),
        marks: selectMarks.all({ boardId, from, to }).reverse(),
        maxStepMs: 2.5 * Math.max(HEARTBEAT_MS, stepMs, ...rows.map((row) => row.spanMs)),
      };
    },
    thin(boardId, thinBefore, dropBefore) {
      const range = { boardId, before: thinBefore - (thinBefore % THIN_SPAN_MS) };
      deleteOld.forEach((statement) => statement.run(boardId, dropBefore));
      insertThinned.run(range);
      deleteUnthinned.run(range);
    },
  };
}
