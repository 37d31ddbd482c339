import Sqlite from 'better-sqlite3';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { boardQueries } from '../fleet/queries.ts';
import { blankRecord } from '../fleet/record.ts';
import { indexedText } from '../search/terms.ts';
import { sha256Of } from '../sha256.ts';
import { cursorQueries } from '../telemetry/cursor-queries.ts';
import { logQueries } from '../telemetry/log-queries.ts';
import { LATEST_SCHEMA, migrate, schemaVersion } from './migrations.ts';
import { isIntact } from './own-connection.ts';
import { prepareQueries } from './queries.ts';

const FOLDER = join(import.meta.dirname, 'migrations');

async function databaseAt(version: number) {
  const db = new Sqlite(':memory:');
  const names = readdirSync(FOLDER).sort((a, b) => parseInt(a) - parseInt(b));
  for (const name of names.slice(0, version)) db.exec((await import(join(FOLDER, name))).default);
  db.pragma(`user_version = ${version}`);
  return db;
}

test('schema 6: lines that changed hands before or after the migration are found under their new id', async () => {
  const db = await databaseAt(6);
  const [boards, logs] = [boardQueries(db), logQueries(db, cursorQueries(db))];
  for (const boardId of ['late', 'early', 'stays']) {
    const lines = Array(64).fill({ at: 1, level: 'I', tag: 'app', text: `of ${boardId}`, lostBefore: 0 });
    boards.save([blankRecord(boardId)]);
    logs.add([{ cursor: { boardId, stream: 'logs', bootId: 'b', seq: 64 }, lines }]);
  }
  const indexAll = () => logs.firstKeptBlock(0);
  indexAll();
  // Schema 6 leaves these blocks in the index, under the old id.
  boards.merge('early', blankRecord('heir of early'));

  migrate(db);
  const linesOf = (id: string) => logs.find({ boardIds: [id], search: 'of ', limit: 99 }).length;
  indexAll();
  expect(['stays', 'heir of early', 'late'].map(linesOf)).toEqual([64, 64, 64]);
  boards.merge('late', blankRecord('heir of late'));
  indexAll();
  expect(['heir of late', 'late'].map(linesOf)).toEqual([64, 0]);
});

test.for([6, 7])(
  'schema %i: a pairing is kept, and a long file is read, found and changed',
  async (version) => {
    const db = await databaseAt(version);
    const [boardId, path] = ['3c8427c0a1f4', 'memory/MEMORY.md'];
    const record = { ...blankRecord(boardId), sealedCredential: Buffer.from('sealed') };
    boardQueries(db).save([record]);
    const text = `${'Some words.\n'.repeat(7000)}The cat is Tuanzi.\n`;
    const data = Buffer.from(text);
    const row = { boardId, path, text, data, size: data.length, sha256: sha256Of(data) };
    for (const insert of [
      'contents VALUES (@sha256, @boardId, 1, @size)',
      'pieces VALUES (@boardId, 1, 0, @data)',
      `file_versions VALUES (1, @boardId, @path, @sha256, @size, 1, 'agent', 0)`,
      'files VALUES (@boardId, @path, 1)',
      'file_texts VALUES (1, @boardId, @path, 1, 0, @text)',
    ]) {
      db.prepare(`INSERT INTO ${insert}`).run(row);
    }
    db.prepare('INSERT INTO file_index (rowid, terms) VALUES (1, ?)').run(indexedText(boardId, text));

    migrate(db);
    expect([schemaVersion(db), isIntact(db)]).toEqual([LATEST_SCHEMA, true]);
    const { boards, files, search } = prepareQueries(db);
    const found = (word: string) => search.query({ text: word, limit: 9 }).hits.map(({ kind }) => kind);
    expect(boards.all()).toEqual([record]);
    expect(files.read(boardId, path).data.equals(data)).toBe(true);
    expect(found('Tuanzi')).toEqual(['file']);
    files.put(boardId, [{ path, data: Buffer.from(text.replace('Tuanzi', 'Baozi')) }], 'agent');
    while (search.indexSome());
    expect(['Baozi', 'Tuanzi'].map(found)).toEqual([['file'], ['former']]);
  },
);
