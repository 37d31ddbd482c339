import Sqlite from 'better-sqlite3';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { migrate } from '../store/migrations.ts';
import { prepareQueries } from '../store/queries.ts';
import { shareOutLogs } from './log-shares.ts';

const WORDS = ['wifi', 'Timeout', '50%', 'a_b', '"q"', '内存', '不足了', 'é', '😀', 'OR', '\\', '(x*)'];
const BOARDS = ['one', 'two', 'rare'];

function openFilled() {
  const db = new Sqlite(':memory:');
  migrate(db);
  const queries = prepareQueries(db);
  const lines = Array.from({ length: 4500 }, (_, n) => ({
    id: n + 1,
    boardId: BOARDS[n % 701 === 0 ? 2 : n % 2],
    at: n % 997 === 0 ? 3 : n,
    level: n % 311 === 0 ? 'E' : 'I',
    tag: n % 433 === 0 ? 'Odd' : 'app',
    text: n % 89 === 0 ? `${WORDS[n % 12]} ${WORDS[n % 7]}` : `line ${n}`,
    lostBefore: 0,
  }));
  queries.logs.add(
    lines.map((line) => ({
      cursor: { boardId: line.boardId, stream: 'logs', bootId: 'b', seq: 1 },
      lines: [line],
    })),
  );
  expect(queries.logs.index()).toBe(true);
  return { db, ...queries, lines };
}

test('the index finds exactly what reading every line would', async () => {
  const { logs, lines } = openFilled();
  const place = fc.nat(4600);
  const query = fc.record(
    {
      limit: fc.constantFrom(1, 40, 5000),
      search: fc.constantFrom(...WORDS, 'TIMEOUT', 'i T', '存', 'odd: ', '123', '7', 'absent'),
      boardIds: fc.subarray(BOARDS),
      level: fc.constant('E'),
      tag: fc.constantFrom('Odd', 'odd'),
      first: fc.boolean(),
      ...{ from: place, to: place, afterId: place, beforeId: place },
    },
    { requiredKeys: ['limit'] },
  );
  const thinned = fc
    .tuple(query, fc.nat(1023))
    .map(([all, kept]) =>
      Object.fromEntries(Object.entries(all).filter(([key], n) => key === 'limit' || (kept >> n) & 1)),
    );
  await fc.assert(
    fc.property(thinned, (q) => {
      const all = lines.filter(
        ({ id, boardId, at, level, tag, text }) =>
          `${tag}: ${text}`.toLowerCase().includes(q.search?.toLowerCase() ?? '') &&
          (q.boardIds?.includes(boardId) ?? true) &&
          level === (q.level ?? level) &&
          tag === (q.tag ?? tag) &&
          at >= (q.from ?? 0) &&
          at <= (q.to ?? at) &&
          id > (q.afterId ?? 0) &&
          id < (q.beforeId ?? Infinity),
      );
      const ids = (some) => some.map(({ id }) => id).join();
      expect(ids(logs.find(q))).toBe(ids(q.first ? all.slice(0, q.limit) : all.slice(-q.limit)));
    }),
    { seed: 9, numRuns: 250 },
  );
});

test('the oldest lines go by age, and the rest are still found', () => {
  const { logs } = openFilled();
  const keep = (before: number) => {
    const block = logs.firstKeptBlock(before);
    while (logs.trim(block));
    return logs.find({ first: true, limit: 1 })[0].id;
  };
  expect([keep(0), keep(1000)]).toEqual([1, 992]);
  expect(logs.find({ search: 'line 4000', limit: 9 })).toHaveLength(1);
});

test('past the size, the boards that hold most lose their oldest lines, and a quiet one loses none', async () => {
  const { db, logs, lines } = openFilled();
  const idsOf = (boardId: string) => logs.find({ boardIds: [boardId], limit: 5000 }).map(({ id }) => id);
  const allOf = (boardId: string) => lines.filter((line) => line.boardId === boardId).map(({ id }) => id);
  await shareOutLogs(logs, 12_000);
  expect(logs.usedBytes()).toBeLessThan(12_000);
  expect(idsOf('rare')).toEqual(allOf('rare'));
  expect(idsOf('one')).toEqual(allOf('one').slice(-174));
  expect(logs.find({ search: 'line 701', limit: 9 })).toHaveLength(1);
  expect(db.prepare(`SELECT count(*) FROM log_index('lin')`).pluck().get()).toBeLessThan(20);
  expect(logs.index()).toBe(false);
});

test("erasing a board takes its words out of the index, and leaves the others' lines to be found", () => {
  const { db, logs, upkeep } = openFilled();
  logs.add([
    {
      cursor: { boardId: 'gone', stream: 'logs', bootId: 'b', seq: 1 },
      lines: Array(40).fill({ at: 1, level: 'I', tag: '', text: 'zyxw', lostBefore: 0 }),
    },
  ]);
  logs.firstKeptBlock(0);
  const indexed = () => db.prepare(`SELECT count(*) FROM log_index('zyx')`).pluck().get();
  expect(indexed()).toBeGreaterThan(0);
  upkeep.eraseBoards(['gone']);
  expect(indexed()).toBe(0);
  expect(db.serialize().includes('zyx')).toBe(false);
  expect(logs.find({ search: 'line 4499', limit: 9 })).toHaveLength(1);
});

test('lines that take another id are found under it, and only their blocks are indexed again', () => {
  const { db, logs, lines } = openFilled();
  db.exec(`UPDATE logs SET board_id = 'heir' WHERE board_id = 'rare';
    CREATE TEMP TABLE written (block);
    CREATE TEMP TRIGGER noted AFTER INSERT ON log_blocks BEGIN INSERT INTO written VALUES (new.block); END`);
  expect(logs.index()).toBe(true);
  const moved = lines.filter(({ boardId }) => boardId === 'rare').map(({ id }) => id);
  expect(logs.find({ boardIds: ['heir'], limit: 99 }).map(({ id }) => id)).toEqual(moved);
  expect(db.prepare('SELECT block FROM written').pluck().all()).toEqual(moved.map((id) => id >> 5));
  expect(logs.find({ search: 'line 2000', limit: 9 })).toHaveLength(1);
});
