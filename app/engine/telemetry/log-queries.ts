import type { Database } from 'better-sqlite3';
import type { Params } from '../../api/methods.ts';
import type { LogEntry, LogLevel } from '../../api/telemetry-records.ts';
import type { Cursor, CursorQueries } from './cursor-queries.ts';
import { BLOCK_LINES, LINE_BYTES, logIndex } from './log-index.ts';
import { type LogShares, logShares } from './log-shares.ts';
import { storable } from './masking.ts';

export interface LogDelivery {
  cursor: Cursor;
  lines: Omit<LogEntry, 'id' | 'boardId'>[];
}

export interface LogQueries extends LogShares {
  /** Gives each delivery's first id; the rest follow from it. */
  add(deliveries: LogDelivery[]): number[];
  /** Indexes some of the lines that wait for it. Says whether to call it again. */
  index(): boolean;
  find(query: Params<'logs.query'>): LogEntry[];
  usedBytes(): number;
  /** The first block that is not older than `before`. */
  firstKeptBlock(before: number): number;
  /** Removes some of the blocks below this one, oldest first. Says whether to call it again. */
  trim(firstKeptBlock: number): boolean;
}

const LEVELS: LogLevel[] = ['E', 'W', 'I', 'D'];
const NO_LIMIT = Number.MAX_SAFE_INTEGER;
/** Fewer are as quick to read through, and each write to the index makes a segment that must be merged. */
const LEAST_INDEXED_BLOCKS = 128;
/** Small steps, so that other queries get their turn. */
const BLOCKS_PER_STEP = 256;

export function logQueries(db: Database, cursors: CursorQueries): LogQueries {
  const index = logIndex(db);
  const insert = db.prepare('INSERT INTO logs VALUES (NULL, ?, ?, ?, ?, ?, ?)');
  const matching = (order: string): string => `
    SELECT id, board_id AS boardId, at, level, tag, text, lost_before AS lostBefore FROM logs
    WHERE id > ? AND id < ? AND (@board IS NULL OR board_id = @board) AND instr(@levels, level)
      AND at BETWEEN @from AND @to AND (@tag IS NULL OR tag = @tag)
      AND (@pattern IS NULL OR tag || ': ' || text LIKE @pattern ESCAPE '\\')
    ORDER BY id ${order}`;
  const select = {
    ASC: db.prepare<[number, number, object], LogEntry>(matching('ASC')),
    DESC: db.prepare<[number, number, object], LogEntry>(matching('DESC')),
  };
  const selectUsed = db
    .prepare<[number, number], number>(
      `SELECT (SELECT total(bytes) FROM log_blocks WHERE block < ?) + total(${LINE_BYTES})
       FROM logs WHERE id >= ?`,
    )
    .pluck();
  const selectFirstKept = db
    .prepare<object, number>(
      `SELECT coalesce(min(block), (SELECT next_block FROM log_extent)) FROM log_blocks WHERE last_at >= @before`,
    )
    .pluck();
  const selectFirst = db.prepare<[], number>('SELECT first_block FROM log_extent').pluck();
  const removeBelow = [
    'UPDATE log_extent SET first_block = @block, next_block = max(next_block, @block)',
    `DELETE FROM logs WHERE id < @block * ${BLOCK_LINES}`,
    'DELETE FROM log_index WHERE rowid < CAST(@block AS INTEGER)',
    'DELETE FROM log_blocks WHERE block < @block',
  ].map((sql) => db.prepare(sql));

  function* matches(query: Params<'logs.query'>): Generator<LogEntry> {
    const { boardIds, level = 'D', tag, from = 0, to = NO_LIMIT, afterId = 0, beforeId = NO_LIMIT } = query;
    const search = storable(query.search ?? '');
    const order = query.first ? 'ASC' : 'DESC';
    const levels = LEVELS.slice(0, LEVELS.indexOf(level) + 1);
    const boards = boardIds && new Set(boardIds);
    const conditions = {
      board: boardIds?.length === 1 ? boardIds[0] : null,
      levels: levels.join(''),
      tag: tag ?? null,
      pattern: search ? `%${search.replace(/[%_\\]/g, '\\$&')}%` : null,
      from,
      to,
    };
    function* within(firstBlock: number, endBlock: number): Generator<LogEntry> {
      const [after, before] = [
        Math.max(afterId, firstBlock * BLOCK_LINES - 1),
        Math.min(beforeId, endBlock * BLOCK_LINES),
      ];
      for (const entry of select[order].iterate(after, before, conditions)) {
        if (boards?.has(entry.boardId) ?? true) yield entry;
      }
    }

    const unindexed = index.nextBlock();
    const low = Math.floor(afterId / BLOCK_LINES);
    const high = Math.min(unindexed - 1, Math.floor(beforeId / BLOCK_LINES));
    const filter = { boardIds, search, tag, levels: level === 'D' ? undefined : levels };
    if (order === 'DESC') yield* within(unindexed, Infinity);
    if (low <= high) {
      for (const block of index.candidates(filter, { low, high, from, to }, order))
        yield* within(block, block + 1);
    }
    if (order === 'ASC') yield* within(unindexed, Infinity);
  }

  return {
    ...logShares(db, index),
    add: (deliveries) =>
      deliveries.map(({ cursor, lines }) => {
        cursors.save(cursor);
        const ids = lines.map(
          ({ at, level, tag, text, lostBefore }) =>
            insert.run(cursor.boardId, at, level, tag, text, lostBefore).lastInsertRowid,
        );
        return Number(ids[0]);
      }),
    index: () => index.extend(LEAST_INDEXED_BLOCKS, BLOCKS_PER_STEP),
    find(query) {
      const found: LogEntry[] = [];
      if (query.boardIds?.length === 0) return found;
      for (const entry of matches(query)) if (found.push(entry) === query.limit) break;
      return query.first ? found : found.reverse();
    },
    usedBytes: () => selectUsed.get(index.nextBlock(), index.nextBlock() * BLOCK_LINES) ?? 0,
    firstKeptBlock(before) {
      // A quiet fleet's lines would otherwise grow old before there are enough of them to index.
      index.extend(1, BLOCKS_PER_STEP);
      return selectFirstKept.get({ before }) ?? 0;
    },
    trim(firstKeptBlock) {
      const first = selectFirst.get() ?? 0;
      const block = Math.min(firstKeptBlock, first + BLOCKS_PER_STEP);
      if (block > first) removeBelow.forEach((statement) => statement.run({ block }));
      return block < firstKeptBlock;
    },
  };
}
