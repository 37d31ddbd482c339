import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { blankRecord } from '../../app/engine/fleet/record.ts';
import { DATABASE_FILE } from '../../app/engine/store/database-files.ts';
import { openStore } from '../../app/engine/store/store.ts';
import { startApp } from '../support/engine.ts';
import { tempFolder } from '../support/temp-folder.ts';

test('an engine indexes what the last one left, before anyone searches', async () => {
  const [dataFolder, boardId] = [tempFolder(), '00000000000a'];
  const { store, close } = await openStore(dataFolder);
  await store.boards.save([blankRecord(boardId)]);
  await store.files.put(boardId, [{ path: 'a.md', data: Buffer.from('filler\n'.repeat(50_000)) }], 'import');
  await close();
  const db = new Database(join(dataFolder, DATABASE_FILE), { readonly: true });
  onTestFinished(() => void db.close());
  const waiting = () => db.prepare('SELECT count(*) FROM search_backlog').pluck().get();
  expect(waiting()).toBeGreaterThan(0);

  await startApp({ dataFolder });
  await expect.poll(waiting).toBe(0);
});
