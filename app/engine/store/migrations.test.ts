import Sqlite from 'better-sqlite3';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { blankRecord } from '../fleet/record.ts';
import { LATEST_SCHEMA, migrate, schemaVersion } from './migrations.ts';
import { prepareQueries } from './queries.ts';

const FOLDER = join(import.meta.dirname, 'migrations');

async function databaseAt(version: number) {
  const db = new Sqlite(':memory:');
  const names = readdirSync(FOLDER).sort((a, b) => parseInt(a) - parseInt(b));
  for (const name of names.slice(0, version)) db.exec((await import(join(FOLDER, name))).default);
  db.pragma(`user_version = ${version}`);
  return db;
}

test('schema 6 keeps its rows, and lines that changed hands before or after are found under their new id', async () => {
  const db = await databaseAt(6);
  const { boards, files, logs } = prepareQueries(db);
  const ids = ['stays', 'early', 'late'];
  boards.save(ids.map((id) => ({ ...blankRecord(id), sealedCredential: Buffer.from(id) })));
  files.put('stays', [{ path: 'memory/MEMORY.md', data: Buffer.from('The cat is Tuanzi.') }], 'agent');
  for (const boardId of ['late', 'early', 'stays']) {
    const lines = Array(64).fill({ at: 1, level: 'I', tag: 'app', text: `of ${boardId}`, lostBefore: 0 });
    logs.add([{ cursor: { boardId, stream: 'logs', bootId: 'b', seq: 64 }, lines }]);
  }
  const indexAll = () => logs.firstKeptBlock(0);
  indexAll();
  // Schema 6 leaves these blocks in the index, under the old id.
  boards.merge('early', blankRecord('heir of early'));
  const rows = () =>
    ['boards', 'contents', 'pieces', 'file_versions', 'file_texts', 'logs', 'cursors'].map((table) =>
      db.prepare(`SELECT * FROM ${table} NOT INDEXED`).all(),
    );
  const before = rows();

  migrate(db);
  expect(schemaVersion(db)).toBe(LATEST_SCHEMA);
  expect(rows()).toEqual(before);
  expect(db.pragma('integrity_check', { simple: true })).toBe('ok');
  const linesOf = (id: string) => logs.find({ boardIds: [id], search: 'of ', limit: 99 }).length;
  indexAll();
  expect(['stays', 'heir of early', 'late'].map(linesOf)).toEqual([64, 64, 64]);
  boards.merge('late', blankRecord('heir of late'));
  indexAll();
  expect(['heir of late', 'late'].map(linesOf)).toEqual([64, 0]);
});
