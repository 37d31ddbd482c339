import { renameSync, statSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { startBoard } from '../support/board.ts';
import { startApp, startPaired } from '../support/engine.ts';
import { createServerIdentity } from '../support/conformance-certificate.ts';
import { filesIn } from '../support/planted.ts';

/** A device with a certificate of its own that claims a board's id, and notes all that it is told. */
async function startLookalike(id: string, port = 0) {
  const { key, cert } = await createServerIdentity(['localhost']);
  const server = createServer({ key, cert });
  const methods: string[] = [];
  const sockets = new WebSocketServer({ server }).on('connection', (socket) => {
    socket.on('message', (data) => {
      const call = JSON.parse(String(data));
      methods.push(call.method);
      const result =
        call.method === 'pair' ? { credential: 'PLANTED-CREDENTIAL' } : { id, version: '1', protocol: 1 };
      socket.send(JSON.stringify({ jsonrpc: '2.0', id: call.id, result }));
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    sockets.clients.forEach((socket) => socket.terminate());
    server.close();
  });
  return { methods, host: '127.0.0.1', port: (server.address() as AddressInfo).port };
}

test('a board with another certificate is refused, and is told nothing', async () => {
  const { app, board, boardId } = await startPaired();
  await app.stop();
  await board.close();
  const lookalike = await startLookalike(boardId);

  const again = await app.restart();
  await expect(again.adopt(lookalike)).rejects.toMatchObject({ code: 'certificate-changed' });
  expect(await again.board(boardId)).toMatchObject({
    status: 'unpaired',
    problem: { code: 'certificate-changed' },
  });
  await expect(again.call('gpio.list', { boardId })).rejects.toMatchObject({ code: 'certificate-changed' });
  expect(new Set(lookalike.methods)).toEqual(new Set(['hello']));

  await again.call('fleet.adopt', { boardId, trustNewCertificate: true });
  expect(lookalike.methods).toContain('pair');
});

test('a lookalike does not displace the live link', async () => {
  const { app, board, boardId } = await startPaired();
  await app.adopt(await startLookalike(boardId));
  expect(await app.board(boardId)).toMatchObject({ status: 'online', address: `127.0.0.1:${board.port}` });
});

test('a board pairs only after BOOT is pressed, and adopting it again is harmless', async () => {
  const [app, board] = [await startApp(), await startBoard({ light: true, pairable: false })];
  await expect(app.adopt(board)).rejects.toMatchObject({ code: 'pairing-closed' });
  await expect(app.call('heap.read', { boardId: board.id })).rejects.toMatchObject({ code: 'unpaired' });
  board.pressBoot();
  expect(await app.adopt(board)).toMatchObject({ status: 'online', adopted: true });
  expect(await app.adopt(board)).toMatchObject({ status: 'online', adopted: true });
});

test("neither a credential nor a board's secret stands in clear in the data folder", async () => {
  const { app, boardId } = await startPaired();
  await app.adopt(await startLookalike('02aabbccddee'));
  await app.call('settings.set', { boardId, values: { 'llm.apiKey': 'PLANTED-KEY' } });
  await app.call('logs.query', { boardIds: [boardId], limit: 100 });
  expect(await app.call('app.info', {})).toMatchObject({ secretStore: 'file' });
  await app.stop();

  const stored = Object.values(filesIn(app.dataFolder));
  expect(stored.join()).toContain('02aabbccddee');
  expect(stored.join()).not.toContain('PLANTED');
  if (process.platform !== 'win32') expect(statSync(join(app.dataFolder, 'data.key')).mode & 0o077).toBe(0);
});

test('a key that cannot be read is reported, and not replaced', async () => {
  const { app, boardId } = await startPaired();
  const key = join(app.dataFolder, 'data.key');
  await app.stop();
  renameSync(key, `${key}.away`);

  const locked = await app.restart();
  await expect.poll(async () => (await locked.board(boardId))?.problem?.code).toBe('keychain');
  await expect(locked.adopt(await startBoard({ light: true }))).rejects.toMatchObject({ code: 'keychain' });
  await locked.stop();

  renameSync(`${key}.away`, key);
  await (await locked.restart()).untilStatus(boardId, 'online');
});
