import Sqlite from 'better-sqlite3';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import WebSocket from 'ws';
import { connectToEngine } from '../../app/engine/process/connect.ts';
import { publishAddress, readAddress, withdrawAddress } from '../../app/engine/process/engine-address.ts';
import { serveWindow } from '../../app/engine/serve/server.ts';
import { startDemoFleet } from '../../app/simulator/demo-fleet.ts';
import { startBoard } from '../support/board.ts';
import { tempFolder } from '../support/temp-folder.ts';

const interfaceAddress = '127.0.0.1';

test('clients that start together share one engine, which ends after the last', async () => {
  const dataFolder = join(tempFolder(), 'a folder with a long name '.repeat(6));
  const [first, second] = await Promise.all(
    [1, 2].map(() => connectToEngine({ dataFolder, interfaceAddress })),
  );
  const addressFile = join(dataFolder, 'engine.address');
  if (process.platform !== 'win32') expect(statSync(dirname(readAddress(dataFolder))).mode & 0o077).toBe(0);

  const board = await startBoard({ light: true });
  await first.call('fleet.addAddress', { address: `${board.host}:${board.port}` });
  first.close();
  await second.call('fleet.adopt', { boardId: board.id });
  expect(await second.call('fleet.rename', { boardId: board.id, name: 'a\u2028b' })).toMatchObject({
    name: 'a\u2028b',
  });
  await expect(second.call('gpio.set', { boardId: board.id, pin: '4' } as never)).rejects.toMatchObject({
    code: 'usage',
  });
  second.close();
  await expect.poll(() => existsSync(addressFile)).toBe(false);
});

test('a database from a newer release is refused, and left as it is', async () => {
  const dataFolder = tempFolder();
  const path = join(dataFolder, 'fleet.db');
  new Sqlite(path).exec('PRAGMA user_version = 999').close();
  const before = readFileSync(path);
  await expect(connectToEngine({ dataFolder, interfaceAddress })).rejects.toThrow(
    'written by a newer Mimi Fleet',
  );
  expect(readFileSync(path)).toEqual(before);
});

test('the served page needs its token, its own origin and its own host name', async () => {
  const server = await serveWindow({ dataFolder: tempFolder(), interfaceAddress, startDemoFleet });
  onTestFinished(() => server.close());
  const { host, origin, hash } = new URL(server.url);
  const token = hash.replace('#token=', '');
  const open = async (protocols: string[], headers = {}) => {
    const socket = new WebSocket(`ws://${host}/api`, protocols, { headers: { origin, ...headers } });
    await once(socket, 'open');
    socket.close();
  };

  await open([token]);
  await expect(open([])).rejects.toThrow('403');
  await expect(open(['0'.repeat(token.length)])).rejects.toThrow('403');
  await expect(open([token], { origin: 'http://example.test' })).rejects.toThrow('403');
  await expect(open([token], { host: 'example.test', origin: 'http://example.test' })).rejects.toThrow('403');
  const [response] = await once(request(origin, { headers: { host: 'example.test' } }).end(), 'response');
  expect(response.statusCode).toBe(403);
});

test("a copy of a data folder does not lead to the original's engine, and a dead engine's socket is cleared", () => {
  const [original, copy, socket] = [tempFolder(), tempFolder(), join(tempFolder(), 'socket/engine')];
  mkdirSync(dirname(socket));
  writeFileSync(socket, '');
  publishAddress(original, socket);
  cpSync(original, copy, { recursive: true });
  expect(readAddress(copy)).toBeNull();
  withdrawAddress(copy);
  expect(readAddress(original)).toBe(socket);
  withdrawAddress(original);
  expect(readAddress(original)).toBeNull();
  if (process.platform !== 'win32') expect(existsSync(dirname(socket))).toBe(false);
});

test('a damaged address has no other file deleted', () => {
  const dataFolder = tempFolder();
  const other = join(dataFolder, 'notes');
  writeFileSync(other, '');
  for (const path of [other, dataFolder]) {
    publishAddress(dataFolder, path);
    withdrawAddress(dataFolder);
  }
  expect(existsSync(other)).toBe(true);
});

test('an engine whose starter has gone ends by itself, even where TMPDIR cannot hold a socket', async () => {
  const script = join(import.meta.dirname, '../../app/engine/process/engine-process.ts');
  const { pid } = spawnSync(process.execPath, ['--version']);
  const env = { ...process.env, TMPDIR: join(tempFolder(), 'missing') };
  const engine = spawn(process.execPath, [script, tempFolder(), String(pid), interfaceAddress], { env });
  expect(await once(engine, 'exit')).toEqual([0, null]);
});
