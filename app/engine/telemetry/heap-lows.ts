import type { Database } from 'better-sqlite3';
import { type ComparedLine, type Span, stepTimes } from '../../api/heap-comparison.ts';

type Lows = [internal: number | null, psram: number | null];

export interface HeapLowQueries {
  /** The median, at each step, of the least that each board had free. */
  medians(boardIds: string[], span: Span, sinceUpdate: boolean): ComparedLine;
}

export function heapLowQueries(db: Database): HeapLowQueries {
  // A query a step reads the rows in their order, where GROUP BY would sort them all first.
  const selectLows = db
    .prepare<[string, number, number], Lows>(
      'SELECT min(internal_free), min(psram_free) FROM heap_samples WHERE board_id = ? AND at >= ? AND at < ?',
    )
    .raw();
  const selectBoots = db.prepare<[string, ...Span], { at: number; version: string; updated: number }>(
    'SELECT at, version, updated FROM boots WHERE board_id = ? AND at BETWEEN ? AND ? ORDER BY at DESC',
  );

  /** What a board had free before its last update is not its version's. */
  function updatedAt(boardId: string, span: Span): number | undefined {
    const boots = selectBoots.all(boardId, ...span);
    return boots.find(({ version, updated }) => updated || version !== boots[0]?.version)?.at;
  }

  return {
    medians(boardIds, span, sinceUpdate) {
      const [from, to] = span;
      const starts = boardIds.map((id) => ({
        id,
        start: (sinceUpdate ? updatedAt(id, span) : null) ?? from,
      }));
      const steps = stepTimes(span).map((at, index, times) =>
        starts.map(({ id, start }) =>
          selectLows.get(id, Math.max(at, start), Math.min(times[index + 1] ?? Infinity, to + 1)),
        ),
      );
      const of = (column: 0 | 1): (number | null)[] =>
        steps.map((lows) => median(lows.flatMap((each) => each?.[column] ?? [])));
      return { internal: of(0), psram: of(1) };
    },
  };
}

function median(values: number[]): number | null {
  return values.sort((a, b) => a - b)[Math.floor((values.length - 1) / 2)] ?? null;
}
