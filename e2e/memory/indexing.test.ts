import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { blankRecord } from '../../app/engine/fleet/record.ts';
import { DATABASE_FILE } from '../../app/engine/store/database-files.ts';
import { openStore } from '../../app/engine/store/store.ts';
import { startBoard } from '../support/board.ts';
import { base64, startApp } from '../support/engine.ts';
import { tempFolder } from '../support/temp-folder.ts';

const LONG_TEXT = `${'filler\n'.repeat(50_000)}needle`;

function watchBacklog(dataFolder: string) {
  const db = new Database(join(dataFolder, DATABASE_FILE), { readonly: true });
  onTestFinished(() => void db.close());
  return () => db.prepare('SELECT count(*) FROM search_backlog').pluck().get();
}

async function folderWithBacklog() {
  const [dataFolder, boardId] = [tempFolder(), '00000000000a'];
  const { store, close } = await openStore(dataFolder);
  await store.boards.save([blankRecord(boardId)]);
  await store.files.put(boardId, [{ path: 'a.md', data: Buffer.from(LONG_TEXT) }], 'import');
  await close();
  return dataFolder;
}

test('an engine indexes what the last one left, before anyone searches', async () => {
  const dataFolder = await folderWithBacklog();
  const waiting = watchBacklog(dataFolder);
  expect(waiting()).toBeGreaterThan(0);

  await startApp({ dataFolder });
  await expect.poll(waiting).toBe(0);
});

test('an imported dump is indexed before anyone searches', async () => {
  const board = await startBoard({ light: true, files: { 'a.md': LONG_TEXT } });
  const app = await startApp();
  await app.call('images.import', { fileName: 'dump.bin', data: base64(board.readFlash()) });
  await expect.poll(watchBacklog(app.dataFolder)).toBe(0);
});

test('a search that has to wait for the index says so, and one that does not says nothing', async () => {
  const dataFolder = await folderWithBacklog();
  const app = await startApp({ dataFolder });
  // Queued behind the engine's back, as its own catching up would race the search.
  await expect.poll(watchBacklog(dataFolder)).toBe(0);
  const db = new Database(join(dataFolder, DATABASE_FILE));
  db.exec(`DELETE FROM file_index WHERE rowid IN (SELECT id FROM file_texts)`);
  const { changes } = db.prepare(`INSERT INTO search_backlog SELECT 'file', id FROM file_texts`).run();
  db.close();

  const told = [];
  app.on('search.indexing', (progress) => told.push(progress));
  const search = () => app.call('search.query', { text: 'needle', limit: 9 });
  expect((await search()).hits).toHaveLength(1);
  expect(told.splice(0)[0]).toEqual({ waiting: changes });
  await search();
  expect(told).toEqual([]);
});
