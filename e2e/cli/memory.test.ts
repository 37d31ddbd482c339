import { readFileSync } from 'node:fs';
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
