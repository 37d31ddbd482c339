import type { Database, Statement } from 'better-sqlite3';
import { crc32 } from 'node:zlib';
import type { LogLevel } from '../../api/telemetry-records.ts';

/**
 * One trigram index over blocks of lines answers "which blocks may hold this text, board, level and tag?".
 * Neighbouring lines share most trigrams, so it is far cheaper to write than an index of lines, and a write touches
 * no page per board. It only narrows a search: each candidate line is then checked.
 */
export const BLOCK_LINES = 32;
/** What a row of `logs` counts for. An empty line takes room too. */
export const LINE_BYTES = 'max(32, octet_length(tag) + octet_length(text))';
/** More narrow a search no further. */
const MAX_TRIGRAMS = 24;
/** With more boards than this, most blocks hold one of them. */
const MAX_BOARD_TERMS = 64;
const NON_ASCII = /[^\0-\x7f]/gu;

interface LineFilter {
  boardIds?: string[];
  search?: string;
  levels?: LogLevel[];
  tag?: string;
}

export interface LogIndex {
  /** The first block that is not indexed. */
  nextBlock(): number;
  /** Indexes up to `limit` whole blocks, if at least `least` wait. Says whether it did. */
  extend(least: number, limit: number): boolean;
  /** Removes lines from among others, and indexes only their own blocks again. */
  remove(ids: number[]): void;
  /** Indexed blocks within the bounds that may hold a match. */
  candidates(filter: LineFilter, bounds: Bounds, order: 'ASC' | 'DESC'): Iterable<number>;
}

interface Bounds {
  low: number;
  high: number;
  from: number;
  to: number;
}

interface BlockRow {
  firstAt: number;
  lastAt: number;
  bytes: number;
  text: string | null;
  facets: string | null;
}

/** A board, level or tag stands in the index as one private-use character. A collision costs only time. */
const facetMark = (facet: string): string => String.fromCodePoint(0xf0000 + (crc32(facet) & 0x1ffff));
const quoted = (trigram: string): string => `"${trigram.replaceAll('"', '""')}"`;
const markTerm = (mark: string): string => quoted(` ${mark} `);
const anyOf = (facets: string[]): string => `(${facets.map(facetMark).map(markTerm).join(' OR ')})`;

/** Words of one or two Chinese characters have no trigram, so each such character is also entered alone. */
function toDocument({ text, facets }: BlockRow): string {
  const marks = new Set(
    [...new Set(facets?.split('\n'))].map(facetMark).concat(text?.match(NON_ASCII) ?? []),
  );
  return `${text ?? ''}  ${[...marks].join('  ')}  `;
}

function toExpression({ boardIds, search = '', levels, tag }: LineFilter): string {
  const characters = Array.from(search);
  const trigrams = [...new Set(characters.slice(2).map((_, at) => characters.slice(at, at + 3).join('')))];
  const stride = Math.ceil(trigrams.length / MAX_TRIGRAMS);
  const terms = trigrams.filter((_, at) => at % stride === 0).map(quoted);
  if (terms.length === 0) terms.push(...(search.match(NON_ASCII) ?? []).map(markTerm));
  if (boardIds && boardIds.length <= MAX_BOARD_TERMS) terms.push(anyOf(boardIds));
  if (levels) terms.push(anyOf(levels));
  if (tag !== undefined) terms.push(anyOf([`#${tag}`]));
  return terms.join(' AND ');
}

export function logIndex(db: Database): LogIndex {
  const selectNext = db.prepare<[], number>('SELECT next_block FROM log_extent').pluck();
  const selectOpen = db
    .prepare<[], number>(
      `SELECT coalesce(max(seq), 0) / ${BLOCK_LINES} FROM sqlite_sequence WHERE name = 'logs'`,
    )
    .pluck();
  const selectBlock = db.prepare<[number, number], BlockRow>(`
    SELECT coalesce(min(at), 0) AS firstAt, coalesce(max(at), 0) AS lastAt,
           total(${LINE_BYTES}) AS bytes,
           group_concat(tag || ': ' || text, char(10)) AS text,
           group_concat(board_id || char(10) || level || char(10) || '#' || tag, char(10)) AS facets
    FROM logs WHERE id >= ? AND id < ?`);
  const selectIndexed = db.prepare('SELECT 1 FROM log_index WHERE rowid = ?');
  const saveBlock = db.prepare('REPLACE INTO log_blocks VALUES (?, @firstAt, @lastAt, @bytes)');
  const saveText = db.prepare('REPLACE INTO log_index (rowid, text) VALUES (?, ?)');
  const removeLine = db.prepare('DELETE FROM logs WHERE id = ?');
  const removeBlock = db.prepare('DELETE FROM log_blocks WHERE block = ?');
  const saveNext = db.prepare('UPDATE log_extent SET next_block = ?');
  const inTime = 'last_at >= @from AND first_at <= @to';
  const selectSpan = db.prepare<Bounds, Pick<Bounds, 'low' | 'high'>>(`
    SELECT coalesce(min(block), 0) AS low, coalesce(max(block), -1) AS high
    FROM log_blocks WHERE block BETWEEN @low AND @high AND ${inTime}`);
  const prepareCandidates = (order: string): Record<'matching' | 'all', Statement<object, number>> => ({
    matching: db
      .prepare<object, number>(
        `SELECT block FROM log_index CROSS JOIN log_blocks ON block = log_index.rowid
         WHERE log_index MATCH @expression AND ${inTime}
           AND log_index.rowid BETWEEN CAST(@low AS INTEGER) AND CAST(@high AS INTEGER)
         ORDER BY log_index.rowid ${order}`,
      )
      .pluck(),
    all: db
      .prepare<object, number>(
        `SELECT block FROM log_blocks WHERE block BETWEEN @low AND @high AND ${inTime} ORDER BY block ${order}`,
      )
      .pluck(),
  });
  const selectCandidates = { ASC: prepareCandidates('ASC'), DESC: prepareCandidates('DESC') };
  const nextBlock = (): number => selectNext.get() ?? 0;

  function write(blocks: number[]): void {
    const filled = blocks.flatMap((block) => {
      const row = selectBlock.get(block * BLOCK_LINES, (block + 1) * BLOCK_LINES);
      if (row?.bytes) return [{ block, row }];
      removeBlock.run(block);
      return [];
    });
    // Kept apart, as any other write between them would make the index flush a segment for each block.
    for (const { block, row } of filled) saveBlock.run(block, row);
    for (const { block, row } of filled) saveText.run(BigInt(block), toDocument(row));
  }

  return {
    nextBlock,
    extend(least, limit) {
      const first = nextBlock();
      const end = Math.min(selectOpen.get() ?? 0, first + limit);
      if (end - first < least) return false;
      const blocks = Array.from({ length: end - first }, (_, offset) => first + offset);
      // When lines are erased or moved, only the blocks that held them leave the index.
      write(blocks.filter((block) => !selectIndexed.get(BigInt(block))));
      saveNext.run(end);
      return true;
    },
    remove(ids) {
      const next = nextBlock();
      // A trigger takes each line's block out of the index, and moves the index's end back to it.
      for (const id of ids) removeLine.run(id);
      write([...new Set(ids.map((id) => Math.floor(id / BLOCK_LINES)))].filter((block) => block < next));
      saveNext.run(next);
    },
    candidates(filter, bounds, order) {
      const expression = toExpression(filter);
      const span = expression && bounds.to < Number.MAX_SAFE_INTEGER ? selectSpan.get(bounds) : {};
      return selectCandidates[order][expression ? 'matching' : 'all'].iterate({
        ...bounds,
        ...span,
        expression,
      });
    },
  };
}
