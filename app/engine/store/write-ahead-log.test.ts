import Sqlite from 'better-sqlite3';
import { cpSync, mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DATABASE_FILE, hiddenDamage, WAL_FILE } from './database-files.ts';

const FRAME_BYTES = 24 + 65_536;

/** A folder whose log ends in three commits of a frame each. */
function killedFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'mimifleet-log-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const db = new Sqlite(join(folder, 'live'));
  db.exec(`PRAGMA page_size = 65536; PRAGMA journal_mode = WAL; CREATE TABLE rows (n);
    INSERT INTO rows VALUES (1); INSERT INTO rows VALUES (2); INSERT INTO rows VALUES (3)`);
  cpSync(db.name, join(folder, DATABASE_FILE));
  cpSync(`${db.name}-wal`, join(folder, WAL_FILE));
  db.close();
  return { folder, log: join(folder, WAL_FILE) };
}

test('a torn last commit is no damage, and a bad one before it is', () => {
  const { folder, log } = killedFolder();
  const bytes = readFileSync(log);
  const spoil = (fromEnd: number) => {
    writeFileSync(log, Buffer.from(bytes).fill(7, bytes.length - fromEnd - 8, bytes.length - fromEnd));
    return hiddenDamage(folder)?.code;
  };
  expect([spoil(0), spoil(FRAME_BYTES)]).toEqual([undefined, 'database-damaged']);
});

test('a log of over 2 GB, as a kill during the erasing of a board can leave, does not stop the start', () => {
  const { folder, log } = killedFolder();
  truncateSync(log, 2 ** 31 + FRAME_BYTES);
  expect(hiddenDamage(folder)).toBeNull();
});
