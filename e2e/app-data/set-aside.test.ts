import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lockFolder } from '../../app/engine/process/folder-lock.ts';
import { startApp } from '../support/engine.ts';
import { tempFolder } from '../support/temp-folder.ts';

test('a copy that was set aside is deleted by its listed name alone, and not while it is open', async () => {
  const app = await startApp();
  expect(await app.call('data.setAside', {})).toEqual([]);
  const [first, second] = ['first', 'second'].map((name) => ({
    name,
    path: join(app.dataFolder, 'set-aside', name),
  }));
  for (const { path } of [first, second]) mkdirSync(path, { recursive: true });
  const outside = tempFolder();
  writeFileSync(join(outside, 'notes.txt'), '');
  for (const folder of [first.path, join(first.path, '..')])
    symlinkSync(outside, join(folder, 'link'), 'junction');
  expect(await app.call('data.setAside', {})).toEqual([first, second]);

  for (const name of ['', '.', '..', 'link', 'first/link', outside])
    await expect(app.call('data.deleteSetAside', { name }), name).rejects.toMatchObject({
      code: 'not-found',
    });
  const unlock = lockFolder(first.path);
  await expect(app.call('data.deleteSetAside', first)).rejects.toMatchObject({ code: 'busy' });
  unlock();

  await app.call('data.deleteSetAside', first);
  expect([first, second].map(({ path }) => existsSync(path))).toEqual([false, true]);
  expect(readdirSync(outside)).toEqual(['notes.txt']);
});
