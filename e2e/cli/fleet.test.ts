import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBoard } from '../support/board.ts';
import { eraseBoard } from '../support/erase-board.ts';
import { useCli } from './cli.ts';

const cli = useCli();
const addressOf = ({ host, port }) => `${host}:${port}`;

test('with no engine running, each command starts one, and a board is adopted once BOOT is pressed', async () => {
  const board = await startBoard({ light: true, pairable: false });
  const { error } = await cli.failing(1, 'adopt', addressOf(board));
  expect(error).toEqual({ code: 'pairing-closed', message: expect.stringContaining('BOOT') });
  board.pressBoot();
  expect(await cli.json('adopt', addressOf(board))).toEqual([{ id: board.id, name: expect.any(String) }]);
  expect(await cli.json('gpio', board.id, '4', 'high')).toMatchObject({ level: 1 });
});

test('a board that refuses fails alone', async () => {
  const server = await cli.serve();
  const [open, closed] = await Promise.all([
    startBoard({ light: true, mdns: true }),
    startBoard({ light: true, mdns: true, pairable: false }),
  ]);
  const both = `${open.id},${closed.id}`;
  expect(await cli.failing(1, 'adopt', both)).toEqual([
    { id: open.id, name: expect.any(String) },
    { id: closed.id, error: { code: 'pairing-closed', message: expect.any(String) } },
  ]);
  expect((await cli.failing(2, 'heap', both)).error.message).toMatch(/takes one board/);
  expect((await server.stop()).status).toBe(0);
});

test('a board that is off is read from the store', async () => {
  const board = await startBoard({ light: true, files: { 'note.md': 'kept\n' } });
  await cli.json('adopt', addressOf(board));
  await cli.json('sync', board.id);
  await board.close();
  expect(await cli.run('files', 'cat', board.id, 'note.md')).toMatchObject({
    status: 0,
    stdout: 'kept\n',
    stderr: expect.stringMatching(/is offline\. This is the stored copy, synced 20/),
  });
});

test('a board comes back with a new certificate only by consent', async () => {
  const [sim] = await Promise.all([cli.sim(1, '--light', '--pairable', '--dir', 'kept'), cli.serve()]);
  const [{ id }] = sim.boards;
  const listed = async () => (await cli.json('list', '--wait', '0')).find((board) => board.id === id);
  await cli.json('adopt', id);
  await sim.stop();

  eraseBoard(join(cli.folder, 'kept'));
  const [erased] = (await cli.sim(1, '--light', '--pairable', '--dir', 'kept')).boards;
  expect((await cli.failing(2, 'adopt', addressOf(erased))).error.message).toMatch(/certificate.*--yes/);
  expect((await listed()).status).not.toBe('online');
  await cli.json('adopt', addressOf(erased), '--yes');
  expect((await listed()).status).toBe('online');
});
