import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { migrate } from '../store/migrations.ts';
import { prepareQueries } from '../store/queries.ts';

/** Steps of 1,000 ms. */
const SPAN = [0, 120_000];

function open(freeByBoard) {
  const db = new Sqlite(':memory:');
  migrate(db);
  const queries = prepareQueries(db);
  const rest = { internalLowest: 0, internalLargest: 0, psramLowest: 0, psramLargest: 0 };
  for (const [boardId, free] of Object.entries(freeByBoard)) {
    const samples = Object.entries(free).map(([at, n]) => ({
      at: Number(at),
      internalFree: n,
      psramFree: 10 * n,
      ...rest,
    }));
    queries.heap.add([{ cursor: { boardId, stream: 'heap', bootId: 'b', seq: 0 }, samples, marks: [] }]);
  }
  return queries;
}

test("a step has the median of each board's least, and nothing where none was sampled", () => {
  const { heapLows } = open({
    a: { 0: 9, 999: 1, 2000: 7, 120_001: 3 },
    b: { 500: 5 },
    c: { 600: 8, 120_000: 4 },
  });
  const { internal, psram } = heapLows.medians(['a', 'b', 'c'], SPAN, false);
  expect(internal).toEqual([5, null, 7, ...Array(117).fill(null), 4]);
  expect(psram.slice(0, 3)).toEqual([50, null, 70]);
});

test("what was free before a board's update does not count for its version", () => {
  const { heapLows, crashes } = open({ a: { 100: 1, 1100: 2, 1900: 6 } });
  const boot = { boardId: 'a', reason: 'power', imageSha256: '', bundleHash: null, rolledBackSha256: null };
  crashes.addBoot({ ...boot, bootId: 'old', at: 0, version: '1' }, null);
  crashes.addBoot({ ...boot, bootId: 'new', at: 1500, version: '2' }, null);
  expect(heapLows.medians(['a'], SPAN, true).internal.slice(0, 2)).toEqual([null, 6]);
  expect(heapLows.medians(['a'], SPAN, false).internal.slice(0, 2)).toEqual([1, 2]);
});
