import type { Database } from 'better-sqlite3';
import { HEARTBEAT_MS } from '../../../firmware/protocol/constants.ts';
import type { HeapFigures } from '../../../firmware/protocol/records.ts';
import type { Params } from '../../api/methods.ts';
import type { HeapHistory, HeapMark, HeapPoint } from '../../api/telemetry-records.ts';
import type { Cursor, CursorQueries } from './cursor-queries.ts';

export interface HeapDelivery {
  cursor: Cursor;
  samples: (HeapFigures & { at: number })[];
  marks: HeapMark[];
}

type ExportedSample = HeapFigures & { at: number; spanMs: number };

export interface HeapQueries {
  add(deliveries: HeapDelivery[]): void;
  history(query: Params<'heap.history'>): HeapHistory;
  samples(boardId: string, from: number, to: number): ExportedSample[];
  /** Keeps one row per `THIN_SPAN_MS` of what is older than `thinBefore`, and nothing older than `dropBefore`. */
  thin(boardId: string, thinBefore: number, dropBefore: number): void;
}

const THIN_SPAN_MS = 5 * 60_000;
const MAX_MARKS = 2000;

export function heapQueries(db: Database, cursors: CursorQueries): HeapQueries {
  const insertSample = db.prepare(`
    REPLACE INTO heap_samples VALUES (?, @at, 0, @internalFree, @internalLowest, @internalLargest,
                                      @psramFree, @psramLowest, @psramLargest, @internalFree, @psramFree)`);
  const insertMark = db.prepare('REPLACE INTO heap_marks VALUES (?, @at, @kind)');
  const inRange = 'board_id = @boardId AND at BETWEEN @from AND @to';
  const selectPoints = db.prepare<object, HeapPoint & { spanMs: number }>(`
    SELECT min(at) AS at, max(span_ms) AS spanMs,
           min(internal_free) AS internalFree, max(internal_peak) AS internalPeak,
           min(internal_lowest) AS internalLowest, min(internal_largest) AS internalLargest,
           min(psram_free) AS psramFree, max(psram_peak) AS psramPeak,
           min(psram_lowest) AS psramLowest, min(psram_largest) AS psramLargest
    FROM heap_samples WHERE ${inRange} GROUP BY at / CAST(@stepMs AS INTEGER) ORDER BY 1`);
  const selectMarks = db.prepare<object, HeapMark>(
    `SELECT at, kind FROM heap_marks WHERE ${inRange} ORDER BY at DESC LIMIT ${MAX_MARKS}`,
  );
  const selectBoots = db.prepare<object, HeapMark>(`
    SELECT at, CASE WHEN reason IN ('crash', 'watchdog', 'brownout') THEN 'crash' WHEN updated THEN 'update' ELSE 'boot' END AS kind,
           version
    FROM boots WHERE ${inRange} ORDER BY at DESC LIMIT ${MAX_MARKS}`);
  const selectSamples = db.prepare<object, ExportedSample>(`
    SELECT at, span_ms AS spanMs, internal_free AS internalFree, internal_lowest AS internalLowest,
           internal_largest AS internalLargest, psram_free AS psramFree, psram_lowest AS psramLowest,
           psram_largest AS psramLargest
    FROM heap_samples WHERE ${inRange} ORDER BY at`);
  const unthinned = 'board_id = @boardId AND at < @before AND span_ms = 0';
  const insertThinned = db.prepare(`
    REPLACE INTO heap_samples
    SELECT board_id, min(at), ${THIN_SPAN_MS}, min(internal_free), min(internal_lowest), min(internal_largest),
           min(psram_free), min(psram_lowest), min(psram_largest), max(internal_peak), max(psram_peak)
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
        marks: [selectMarks, selectBoots]
          .flatMap((select) => select.all({ boardId, from, to }))
          .sort((a, b) => a.at - b.at),
        maxStepMs: 2.5 * Math.max(HEARTBEAT_MS, stepMs, ...rows.map((row) => row.spanMs)),
      };
    },
    samples: (boardId, from, to) => selectSamples.all({ boardId, from, to }),
    thin(boardId, thinBefore, dropBefore) {
      const range = { boardId, before: thinBefore - (thinBefore % THIN_SPAN_MS) };
      deleteOld.forEach((statement) => statement.run(boardId, dropBefore));
      insertThinned.run(range);
      deleteUnthinned.run(range);
    },
  };
}
