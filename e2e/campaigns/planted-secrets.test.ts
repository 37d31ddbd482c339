import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Decrypter } from 'age-encryption';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { connectToEngine } from '../../app/engine/process/connect.ts';
import { SecretStore } from '../../app/engine/secrets/secret-store.ts';
import { restore } from '../support/app-data.ts';
import { connect } from '../support/board-client.ts';
import type { TestBoard } from '../support/board.ts';
import { filesIn, findPlanted, type Places } from '../support/planted.ts';
import { LIST_ALL, plantEverywhere } from './plant-everywhere.ts';

/** What each board accepts from this computer, opened as the engine opens it. */
async function credentialsIn(dataFolder: string) {
  using db = Object.assign(new Sqlite(join(dataFolder, 'fleet.db'), { readonly: true }), {
    [Symbol.dispose]: () => db.close(),
  });
  const secrets = new SecretStore(
    { preferences: { get: async () => '{"kind":"file"}' } } as never,
    dataFolder,
    false,
  );
  const paired = db
    .prepare('SELECT id, sealed_credential AS sealed FROM boards WHERE sealed IS NOT NULL')
    .all();
  const tables = db.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all();
  // In the file, a long value is split between pages.
  const cells = tables.flatMap((table) => db.prepare(`SELECT * FROM "${table}"`).raw().all().flat());
  const opened = paired.map(async ({ id, sealed }) => [
    `credential of ${id}`,
    await secrets.open(id, sealed),
  ]);
  return {
    credentials: Object.fromEntries(await Promise.all(opened)),
    cells: Buffer.concat(cells.map((cell) => Buffer.from(Buffer.isBuffer(cell) ? cell : String(cell)))),
  };
}

/** Every reply to one who has no pairing: each method of the protocol, a wrong credential, and the gateway. */
async function askUnpaired(board: TestBoard) {
  const declared = ['methods', 'setup'].map((name) =>
    readFileSync(join(import.meta.dirname, `../../firmware/protocol/${name}.ts`), 'utf8'),
  );
  const methods = [...declared.join().matchAll(/^ {2}'?([\w.]+)'?: \{\s+params:/gm)].map(([, name]) => name);
  expect(methods).toEqual(expect.arrayContaining(['settings.get', 'files.read', 'doctor', 'wipe']));
  const frames: Buffer[] = [];
  const answered: string[] = [];
  for (const method of [...methods, 'constructor']) {
    const client = await connect(board);
    client.socket.on('message', (frame: Buffer) => frames.push(frame));
    await client.call(method as never, { credential: '0'.repeat(64) }).then(
      () => answered.push(method),
      () => undefined,
    );
    client.socket.close();
    await client.closed;
  }
  expect(answered).toEqual(['hello']);
  const gateway = new WebSocket(`ws://${board.host}:${board.gatewayPort}/?token=wrong`);
  gateway
    .on('message', (frame: Buffer) => frames.push(frame))
    .on('error', (error) => frames.push(Buffer.from(error.message)));
  gateway.on('open', () => gateway.send('{"type":"message","content":"Hello"}'));
  frames.push(Buffer.from(String(await once(gateway, 'close').catch(String))));
  return Buffer.concat(frames);
}

test('no planted secret is in the data folder, a log, an export, diagnostics or a reply to a stranger', async () => {
  const { planted, talk, dataFolder, call, told, backup, boards } = await plantEverywhere();
  // Other tests announce boards on loopback too.
  const own = (await call('fleet.list', {})).filter(({ adopted }) => adopted);
  const boardIds = own.map(({ id }) => id);
  expect(boardIds).toHaveLength(6);
  const online = own.filter(({ status }) => status === 'online');
  for (const { id: boardId } of online) await call('files.sync', { boardId });
  const exported = await Promise.all(boardIds.map((boardId) => call('memory.export', { boardId })));
  for (const method of ['settings.queued', 'profiles.list', 'alerts.list', 'crashes.groups'] as const)
    await call(method, {});
  await call('inbox.list', { boardId: boards.main.id });

  const withoutTalk: Places = {
    diagnostics: JSON.stringify(await call('data.diagnostics', {})),
    'stored logs': JSON.stringify(await call('logs.query', LIST_ALL)),
    'heap export': await call('heap.export', { boardIds, from: 0, to: Date.now() }),
    'roster export': (await call('roster.export', { boardIds, gatewayTokens: false })).csv,
    backup,
    "the boards' own logs": JSON.stringify(
      [boards.main, boards.bare, boards.old].map((board) => board.logs()),
    ),
    'replies to a stranger': await askUnpaired(boards.main),
  };
  const { credentials, cells } = await credentialsIn(dataFolder);
  const folder = filesIn(dataFolder);
  const decrypter = new Decrypter();
  decrypter.addPassphrase(planted['passphrase']);
  const withTalk: Places = {
    ...folder,
    "the database's cells": cells,
    'memory exports': Buffer.concat(exported.flat().map(({ data }) => Buffer.from(data, 'base64'))),
    'the opened backup': await decrypter.decrypt(backup),
    // The console shows its user what they typed, and stock shows a proxy as it was given.
    'what clients were told': JSON.stringify(told.filter((result) => !result?.output)),
  };

  // The search sees into these places, and the secrets did get where they belong.
  expect(Object.keys(credentials)).toHaveLength(4);
  expect(Object.keys(folder).join()).toMatch(/(?=.*fleet\.db-wal)(?=.*\.sealed)/);
  const talkFound = findPlanted(talk, withTalk).join();
  for (const place of ['fleet.db', 'memory exports', 'the opened backup'])
    expect(talkFound).toContain(`reply in ${place}`);
  const dataKey = { 'data key': folder['data.key'].toString() };
  expect(findPlanted(dataKey, { ...withTalk, ...withoutTalk })).toEqual([
    'data key in data.key',
    'data key in the opened backup',
  ]);

  expect(findPlanted({ ...planted, ...credentials }, { ...withTalk, ...withoutTalk })).toEqual([]);
  expect(findPlanted(talk, { ...withoutTalk, 'engine.log': folder['engine.log'] ?? '' })).toEqual([]);

  // A restore leaves the folder with two copies of the data, and had the passphrase.
  await restore({ call } as never, backup, planted['passphrase']);
  const restarted = await connectToEngine({ dataFolder, interfaceAddress: '127.0.0.1' });
  onTestFinished(() => restarted.close());
  const restored = filesIn(dataFolder);
  expect(findPlanted(talk, restored).join()).toContain('reply in set-aside');
  expect(findPlanted({ ...planted, ...credentials }, restored)).toEqual([]);
});
