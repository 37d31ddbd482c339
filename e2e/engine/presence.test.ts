import { expect, test } from 'vitest';
import { startBoard } from '../support/board.ts';
import { startApp, startPaired } from '../support/engine.ts';

// How soon each of these shows is in the presence benchmark, and in the link keeper's tests.

test('silent boards show offline, and online again: thawed, powered on, or at a new address', async () => {
  const app = await startApp({ interfaces: ['127.0.0.1'] });
  const boards = await Promise.all([false, false, true].map((mdns) => startBoard({ light: true, mdns })));
  const [frozen, unplugged, moved] = boards;
  for (const board of boards) await app.adopt(board);

  frozen.freezeLink();
  unplugged.cutPower();
  moved.cutPower();
  for (const board of boards) await app.untilStatus(board.id, 'offline');
  expect(await app.board(frozen.id)).toMatchObject({ capabilities: [], lastSeen: expect.any(Number) });
  await expect(app.call('heap.read', { boardId: frozen.id })).rejects.toMatchObject({ code: 'offline' });

  const oldPort = moved.port;
  frozen.unfreezeLink();
  await unplugged.powerOn();
  await moved.powerOn({ port: 0 });
  for (const board of boards) await app.untilStatus(board.id, 'online');
  expect(moved.port).not.toBe(oldPort);
  expect((await app.board(moved.id))?.address).toBe(`127.0.0.1:${moved.port}`);
});

test('a restarted app links to its boards again, under their names, without discovery', async () => {
  const { app, boardId } = await startPaired();
  await app.call('fleet.rename', { boardId, name: ' Greenhouse ' });
  const again = await app.restart();
  const query = { selector: 'greenhouse', scope: 'adopted', until: 'online', waitMs: 20_000 } as const;
  expect(await again.call('fleet.select', query)).toMatchObject([
    { id: boardId, name: 'Greenhouse', status: 'online' },
  ]);
});

test('another board at the old address is not taken for the one that has gone', async () => {
  const { app, board, boardId } = await startPaired();
  const { port } = board;
  await app.stop();
  await board.close();
  const other = await startBoard({ light: true });
  await other.powerOn({ port });

  const again = await app.restart();
  const boards = await again.call('fleet.survey', { waitMs: 20_000 });
  expect(boards).toMatchObject([{ id: boardId, status: 'offline', problem: null }]);
});

test('an address where nothing answers, and a name that nothing has, are named in the error', async () => {
  const app = await startApp();
  await expect(app.call('fleet.addAddress', { address: '127.0.0.1:1' })).rejects.toThrow(
    'No board answers at 127.0.0.1:1',
  );
  const query = { selector: 'attic', scope: 'adopted', until: 'known', waitMs: 0 } as const;
  await expect(app.call('fleet.select', query)).rejects.toThrow('No board has the name or id "attic"');
});

test.for(['all', 'a,b', '', 'tag:lab', 'aa:bb:cc:dd:ee:ff'])('"%s" is refused as a name', async (name) => {
  const { app, boardId } = await startPaired();
  await expect(app.call('fleet.rename', { boardId, name })).rejects.toMatchObject({ code: 'invalid' });
});
