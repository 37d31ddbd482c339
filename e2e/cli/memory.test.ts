import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBoard } from '../support/board.ts';
import { useCli } from './cli.ts';

const cli = useCli();

test('a removed file is found, restored and exported, and a change to a board that is off is queued', async () => {
  const files = { 'note.md': '记得浇水\n', '../out.md': 'in' };
  const [board] = await Promise.all([startBoard({ light: true, files }), cli.serve()]);
  const { id } = board;
  await cli.json('adopt', `${board.host}:${board.port}`);
  await cli.json('files', 'rm', id, 'note.md');
  expect(board.files.get('note.md')).toBeUndefined();

  const [hit] = await cli.json('search', '浇水');
  expect(hit).toMatchObject({ id, path: 'note.md', snippet: '记得浇水' });
  await cli.json('files', 'restore', id, 'note.md', String(hit.version));
  await cli.json('files', 'export', id, 'saved');
  expect(
    ['note.md', '_._/out.md'].map((name) => readFileSync(join(cli.folder, 'saved', name), 'utf8')),
  ).toEqual(Object.values(files));

  await board.close();
  expect(await cli.run('files', 'put', id, 'note.md', cli.write('new.md', 'later'))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('note.md is queued'),
  });
});

test('a heartbeat is compared and restored only with consent, and an export follows no link', async () => {
  const board = await startBoard({ light: true, files: { 'HEARTBEAT.md': '# Tasks\n- [ ] Water\n' } });
  const { id } = board;
  await cli.json('adopt', `${board.host}:${board.port}`);
  await cli.json('files', 'put', id, 'HEARTBEAT.md', cli.write('idle.md', '# Tasks\n- [x] Done\n'));
  const first = createHash('sha256').update('# Tasks\n- [ ] Water\n').digest('hex');
  expect(await cli.json('files', 'diff', id, 'HEARTBEAT.md', first)).toEqual([
    { line: 2, removed: ['- [ ] Water'], added: ['- [x] Done'] },
  ]);

  const { error } = await cli.failing(2, 'files', 'restore', id, 'HEARTBEAT.md', first);
  expect(error.message).toContain('48 turns a day');
  expect(board.files.text('HEARTBEAT.md')).toContain('Done');

  const [linked, elsewhere] = ['linked', 'elsewhere'].map((name) => join(cli.folder, name));
  for (const folder of [linked, elsewhere]) mkdirSync(folder);
  symlinkSync(elsewhere, join(linked, 'memory'), 'junction');
  expect((await cli.failing(1, 'files', 'export', id, linked, '--yes')).error.message).toContain('is a link');
  expect(readdirSync(elsewhere)).toEqual([]);
});
