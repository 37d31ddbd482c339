import Sqlite from 'better-sqlite3';
import { cpSync, mkdtempSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { blankRecord } from '../fleet/record.ts';
import { newTarget } from '../updates/target.ts';
import { checkpoints } from './checkpoints.ts';
import { CommitMarks } from './commit-marks.ts';
import { DATABASE_FILE, MARK_FILE, WAL_FILE } from './database-files.ts';
import { recoverFromLoss, refuseMisfitLog } from './lost-commits.ts';
import { migrate } from './migrations.ts';
import { prepareQueries } from './queries.ts';

const ROLLOUT = { version: '2.0.0', state: 'running', reason: null, startedAt: 1, startedBy: null };

function open(copyOf?: string, harm?: (folder: string) => void) {
  const folder = mkdtempSync(join(tmpdir(), 'mimifleet-loss-'));
  if (copyOf) cpSync(copyOf, folder, { recursive: true });
  harm?.(folder);
  const db = new Sqlite(join(folder, DATABASE_FILE));
  onTestFinished(() => {
    db.close();
    rmSync(folder, { recursive: true });
  });
  db.pragma('journal_mode = WAL');
  db.transaction(migrate)(db);
  const [queries, marks] = [prepareQueries(db), new CommitMarks(db, folder)];
  const commit = (work) => marks.transact(work, () => undefined);
  const startRollout = () =>
    commit(() =>
      queries.updates.create({ ...ROLLOUT, watchSeconds: null, hours: null }, [newTarget('a', {}, 1)]),
    );
  const recover = (isBehindSpare = false) => recoverFromLoss(db, folder, isBehindSpare);
  return { folder, db, queries, commit, startRollout, recover };
}

/** Rollout 1 is in the database, and rollouts 2 and 3 are only in its log. */
function openWithLog() {
  const opened = open();
  opened.commit(() => opened.queries.boards.save([blankRecord('a')]));
  opened.startRollout();
  opened.db.pragma('wal_checkpoint(TRUNCATE)');
  opened.startRollout();
  opened.startRollout();
  return opened;
}

const logSize = (folder: string) => statSync(join(folder, WAL_FILE)).size;

test.for([
  ['deleted', (folder) => rmSync(join(folder, WAL_FILE))],
  ['emptied', (folder) => truncateSync(join(folder, WAL_FILE))],
  ['a byte short', (folder) => truncateSync(join(folder, WAL_FILE), logSize(folder) - 1)],
])('a log that is %s is noticed once; rollouts pause, and no number is given twice', ([, harm]) => {
  const { queries, recover, startRollout } = open(openWithLog().folder, harm);
  expect(recover()).toMatchObject({ span: { from: expect.any(Number) } });
  expect(recover()).toBeNull();
  expect(queries.updates.get(1).record.state).toBe('paused');
  expect(startRollout()).toBe(4);
});

test('a database whose very tables were in the log that it lost still opens', () => {
  const { folder, commit, queries } = open();
  commit(() => queries.boards.save([blankRecord('a')]));
  const { recover } = open(folder, (copy) => {
    truncateSync(join(copy, WAL_FILE));
    refuseMisfitLog(copy);
  });
  expect(recover()).toMatchObject({ span: null });
});

test('a whole log is no loss, whatever a power cut has made of the mark; without one, the spare decides', () => {
  const { folder } = openWithLog();
  expect(open(folder).recover(true)).toBeNull();
  for (const text of ['[1,1,0,0]', '', '\0'.repeat(128), '[99,1,'])
    expect(open(folder, (copy) => writeFileSync(join(copy, MARK_FILE), text)).recover(), text).toBeNull();
  expect(open(folder, (copy) => rmSync(join(copy, MARK_FILE))).recover(true)).toMatchObject({ span: null });
});

test('the log is emptied seconds after a commit, or after a reader has left, so a copy without it lacks nothing', () => {
  const { folder, db } = openWithLog();
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const reader = new Sqlite(db.name, { readonly: true }).exec('BEGIN; SELECT * FROM boards');
  checkpoints(db)();
  vi.advanceTimersByTime(5000);
  expect(logSize(folder)).toBeGreaterThan(0);
  reader.close();
  vi.advanceTimersByTime(5000);
  expect(logSize(folder)).toBe(0);
  expect(open(folder, (copy) => rmSync(join(copy, WAL_FILE))).recover()).toBeNull();
});
