import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { migrate } from '../store/migrations.ts';
import { prepareQueries } from '../store/queries.ts';
import { Intake } from './intake.ts';

function openQueries() {
  const db = new Sqlite(':memory:');
  migrate(db);
  return prepareQueries(db);
}

const lines = (...seqs: number[]) => ({
  uptimeMs: 1000,
  samples: [],
  logs: seqs.map((seq) => ({
    seq,
    uptimeMs: seq,
    level: 'I' as const,
    tag: 'test',
    text: `${seq}% of line_${seq}`,
  })),
});

test('repeated lines are dropped, missing ones are counted, and a new boot counts from 1', () => {
  const { logs } = openQueries();
  const intake = new Intake('board', () => undefined);
  const messages = [
    ['one', lines(1, 2)],
    ['one', lines(2, 6)],
    ['two', lines(1)],
  ] as const;
  logs.add(messages.map(([bootId, message]) => intake.takeLogs(bootId, message, 5000)!));
  expect(logs.find({ boardIds: ['board'], limit: 9 }).map(({ at, lostBefore }) => [at, lostBefore])).toEqual([
    [4001, 0],
    [4002, 0],
    [4006, 3],
    [4001, 0],
  ]);
  const found = (search: string) => logs.find({ boardIds: ['board', 'other'], search, limit: 9 }).length;
  expect(['6%', '%6', 'E_2', '_%', '\\'].map(found)).toEqual([1, 0, 1, 0, 0]);
});

test('a dip survives both zooming out and thinning', () => {
  const { heap } = openQueries();
  const figures = { internalLowest: 1, internalLargest: 1, psramFree: 9, psramLowest: 1, psramLargest: 1 };
  const samples = Array.from({ length: 900 }, (_, n) => ({
    ...figures,
    at: n * 4000,
    internalFree: n === 400 ? 5 : 100,
  }));
  heap.add([{ cursor: { boardId: 'board', stream: 'heap', bootId: 'one', seq: 900 }, samples, marks: [] }]);
  const free = (maxPoints: number) =>
    heap
      .history({ boardId: 'board', from: 0, to: 3_600_000, maxPoints })
      .points.map((point) => point.internalFree);

  expect(free(3)).toEqual([100, 5, 100]);
  heap.thin('board', 3_600_000, 300_000);
  expect(free(1000)).toEqual([100, 100, 100, 100, 5, 100, 100, 100, 100, 100, 100]);
});

test('a board that floods is held to its allowance, and every line is either kept or counted', () => {
  const intake = new Intake('board', () => undefined);
  const kept = Array.from({ length: 400 }, (_, message) => {
    const seqs = Array.from({ length: 100 }, (_, line) => message * 100 + line + 1);
    return intake.takeLogs('one', lines(...seqs), message * 50).lines;
  }).flat();
  expect(kept.length).toBeLessThan(30_300);
  expect(kept.reduce((sum, { lostBefore }) => sum + 1 + lostBefore, 0)).toBe(40_000);
});

test.for([25, 70, 1023])(
  'a debug log of %i-byte lines, at all that 115,200 baud carries, is kept whole',
  (bytes) => {
    const intake = new Intake('board', (reason) => expect.fail(reason));
    const line = { ...lines(1).logs[0], text: 'x'.repeat(bytes) };
    // The first message is the board's whole ring, as after a reconnect.
    for (let second = 0, seq = 0; second < 600; second++) {
      const logs = Array.from({ length: second ? 11_520 / bytes : 256 }, () => ({ ...line, seq: ++seq }));
      expect(intake.takeLogs('one', { uptimeMs: 1, logs, samples: [] }, second * 1000).lines.length).toBe(
        logs.length,
      );
    }
  },
);

test('lines that come one to a message, long, or dated ahead get round no limit', () => {
  const reasons = new Set();
  const intake = new Intake('board', (reason) => reasons.add(reason));
  const kept = Array.from({ length: 2000 }, (_, seq) => {
    const logs = [{ ...lines(seq + 1).logs[0], uptimeMs: 1e12, text: 'x'.repeat(9000) }];
    return intake.takeLogs('one', { uptimeMs: 1, logs, samples: [] }, 7)?.lines ?? [];
  }).flat();
  expect(kept).toHaveLength(321);
  expect(kept[0]).toMatchObject({ at: 7, text: `${'x'.repeat(4000)}…` });
  expect([...reasons]).toEqual(['It logs more than 500 lines a second, so some are dropped.']);
});
