import Sqlite from 'better-sqlite3';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { blankRecord } from '../fleet/record.ts';
import { SPARE_FILE } from './database-files.ts';
import { migrate } from './migrations.ts';
import { Spare } from './spare.ts';

test('damaged entries of the spare are passed over, and the others put back', ({ onTestFinished }) => {
  const folder = mkdtempSync(join(tmpdir(), 'mimifleet-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const damages = [
    { tags: 'a' },
    { port: 1 },
    { name: {} },
    { name: null },
    { sealedCredential: undefined },
    {},
  ];
  const boards = [null, ...damages.map((damage, id) => ({ ...blankRecord(String(id)), ...damage }))];
  const preferences = [null, ['short'], ['torn', '{'], ['sound', '1']];
  writeFileSync(join(folder, SPARE_FILE), JSON.stringify({ preferences, boards }));
  const db = new Sqlite(':memory:');
  migrate(db);
  new Spare(db, folder).putBack(() => true);
  expect(db.prepare('SELECT id FROM boards UNION SELECT key FROM preferences').pluck().all()).toEqual([
    '5',
    'sound',
  ]);
});
