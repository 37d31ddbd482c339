import { once } from 'node:events';
import { rmSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startEngine } from '../../app/engine/engine.ts';
import { connectLocally } from '../../app/engine/calls/local-client.ts';
import { DATABASE_FILES } from '../../app/engine/store/database-files.ts';
import { startBoard } from '../support/board.ts';
import { startApp, startPaired } from '../support/engine.ts';
import { tempFolder } from '../support/temp-folder.ts';

test('adopting a board that has gone fails, and "all" that are found leaves it out', async () => {
  const { app, board, boardId } = await startPaired();
  await app.call('fleet.adopt', { boardId });
  await board.close();
  await app.untilStatus(boardId, 'offline');
  await expect(app.call('fleet.adopt', { boardId })).rejects.toMatchObject({ code: 'offline' });
  const all = { selector: 'all', until: 'known', waitMs: 0 } as const;
  expect(await app.call('fleet.select', { ...all, scope: 'found' })).toEqual([]);
  expect(await app.call('fleet.select', { ...all, scope: 'adopted' })).toHaveLength(1);
});

test('a pairing whose client leaves is finished and kept', async () => {
  const [board, dataFolder] = [await startBoard({ light: true }), tempFolder()];
  const engine = await startEngine({ dataFolder, interfaces: [] });
  const client = connectLocally(engine);
  await client.call('fleet.addAddress', { address: `${board.host}:${board.port}` });
  const adopting = client.call('fleet.adopt', { boardId: board.id }).catch(() => undefined);
  await client.call('app.info', {});
  client.close();
  await adopting;
  await engine.whenIdle();
  await engine.stop();
  await (await startApp({ dataFolder })).untilStatus(board.id, 'online');
});

test('a pairing outlasts one lost handshake', async () => {
  const [board, app] = await Promise.all([startBoard({ light: true }), startApp()]);
  let toLose = 0;
  const relay = createServer((socket) => {
    // The probe of an unpaired board sends nothing.
    socket
      .on('error', () => undefined)
      .once('data', (first) => {
        if (toLose-- > 0) return void socket.destroy();
        const onward = connect(board.port, board.host).on('error', () => socket.destroy());
        onward.write(first);
        socket.pipe(onward).pipe(socket);
      });
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void relay.close());
  await app.call('fleet.addAddress', { address: `127.0.0.1:${relay.address().port}` });
  toLose = 1;
  expect(await app.call('fleet.adopt', { boardId: board.id })).toMatchObject({ status: 'online' });
});

test('a damaged key is reported before a board gives out its credential, and a new database keeps the old key', async () => {
  const { app } = await startPaired();
  const keyFile = join(app.dataFolder, 'data.key');
  const key = readFileSync(keyFile, 'utf8');
  await app.stop();
  for (const name of DATABASE_FILES) rmSync(join(app.dataFolder, name), { force: true });
  writeFileSync(keyFile, key.slice(0, 20));

  const [board, damaged] = await Promise.all([startBoard({ light: true }), app.restart()]);
  await expect(damaged.adopt(board)).rejects.toThrow('the key is damaged');
  writeFileSync(keyFile, key);
  expect(await (await damaged.restart()).adopt(board)).toMatchObject({ status: 'online' });
  expect(readFileSync(keyFile, 'utf8')).toBe(key);
});
