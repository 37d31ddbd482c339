import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runJob } from '../../app/engine/app-data/jobs.ts';
import { useCli } from '../cli/cli.ts';
import { backUp, PASSPHRASE, restore } from '../support/app-data.ts';
import { startBoard } from '../support/board.ts';
import { base64, startApp, startPaired } from '../support/engine.ts';
import { smallApp } from '../support/flashing.ts';
import { tempFolder } from '../support/temp-folder.ts';
import { rounds } from './size.ts';

const cli = useCli();

test('a fleet moves, mid-write, to a computer that has a board and a key of its own', async () => {
  const { app: old, board, boardId } = await startPaired({ files: { 'memory/猫.md': '豆豆' } });
  const away = await startBoard({ light: true });
  await old.adopt(away);
  await old.call('profiles.save', { name: 'Class', settings: { 'llm.apiKey': 'sk-class' } });
  const { backupId } = await old.call('flash.backup', { port: board.serial });
  await old.untilStatus(boardId, 'online');
  await old.call('files.sync', { boardId });
  const { sha256 } = await old.call('updates.addImage', { data: base64(smallApp('2.0.0')) });
  away.cutPower();
  await old.untilStatus(away.id, 'offline');
  const rollout = await old.call('rollouts.start', { sha256, boardIds: [away.id] });
  // More than one piece, and one chunk of the cipher.
  const large = randomBytes(3_000_000);
  writeFileSync(join(old.dataFolder, 'images', 'large.bin'), large);

  // Each call tags both boards in one transaction, so a copy that is not of one moment would show.
  let isCopying = true;
  let writes = 0;
  const writing = (async () => {
    for (; isCopying; writes++)
      await old.call('fleet.tag', {
        boardIds: [boardId, away.id],
        add: [`t${writes + 1}`],
        remove: [`t${writes}`],
      });
  })();
  const file = await backUp(old, PASSPHRASE.normalize('NFD')).finally(() => (isCopying = false));
  await writing;
  expect(writes).toBeGreaterThan(10);
  expect(readdirSync(join(old.dataFolder, 'scratch'))).toEqual([]);
  await old.stop();

  const { app: before, boardId: ownId } = await startPaired();
  const restored = await restore(before, file, `\ufeff${PASSPHRASE}\r\n`);
  expect(restored).toMatchObject({
    holds: { boards: 2, pairings: 2, profiles: 1, images: 1, usbBackups: 1 },
    pausedRollouts: 1,
  });
  const moved = await before.restart();
  await away.powerOn();
  await moved.untilStatus(boardId, 'online');
  await moved.untilStatus(away.id, 'online');
  const [first, second, ...others] = await moved.call('fleet.list', {});
  expect([first.tags.length, second.tags, others]).toEqual([1, first.tags, []]);
  expect(await moved.call('pairings.list', { boardId })).toMatchObject([{ thisComputer: true }]);
  expect(await moved.call('files.read', { boardId, path: 'memory/猫.md' })).toMatchObject({
    data: base64('豆豆'),
  });
  expect(await moved.call('profiles.list', {})).toMatchObject([{ name: 'Class' }]);
  expect(await moved.call('rollouts.get', { id: rollout.id })).toMatchObject({ state: 'paused' });
  expect(readFileSync(join(moved.dataFolder, 'images', 'large.bin')).equals(large)).toBe(true);
  expect(await moved.call('flash.restore', { port: board.serial, boardId, from: backupId })).toMatchObject({
    result: 'restored',
  });

  // What was set aside is a data folder, with its own key.
  await (await startApp({ dataFolder: restored.setAsideIn })).untilStatus(ownId, 'online');
});

test('the command line backs up, and restores in place of a damaged database', async () => {
  const board = await startBoard({ light: true });
  const serving = await cli.serve();
  await cli.json('adopt', `${board.host}:${board.port}`);
  expect((await cli.failing(2, 'data', 'backup', 'all.age')).error.message).toContain('--passphrase-file');
  const fromNotepad = cli.write('passphrase.txt', Buffer.from(`\ufeff${PASSPHRASE}\r\n`, 'utf16le'));
  const backingUp = ['data', 'backup', 'all.age', '--passphrase-file', fromNotepad];
  const { file, size } = await cli.json(...backingUp);
  expect(statSync(file)).toMatchObject({ size, mode: 0o100600 });
  expect((await cli.failing(1, ...backingUp)).error.message).toContain('is there already');
  await serving.stop();
  await expect.poll(() => existsSync(join(cli.data, 'engine.address'))).toBe(false);
  await expect.poll(() => existsSync(join(cli.data, 'fleet.db-wal'))).toBe(false);

  const damaged = Buffer.alloc(8192, 'damaged');
  writeFileSync(join(cli.data, 'fleet.db'), damaged);
  expect((await cli.failing(1, 'list')).error.message).toContain('mimifleet data restore');
  expect(await cli.json('diagnostics')).toMatchObject({
    app: { engineStarted: false },
    database: { intact: false, failures: ['SQLITE_NOTADB'] },
  });

  vi.stubEnv('MIMIFLEET_PASSPHRASE', PASSPHRASE);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect((await cli.failing(2, 'data', 'restore', file)).error.message).toContain('--yes');
  const { setAsideIn } = await cli.json('data', 'restore', file, '--yes');
  expect(readFileSync(join(setAsideIn, 'fleet.db'))).toEqual(damaged);
  expect(await cli.json('heap', board.id)).toMatchObject({ totalFree: expect.any(Number) });

  for (const erasing of [
    ['erase', board.id],
    ['forget', board.id, '--erase'],
  ])
    expect(await cli.run(...erasing, '--yes')).toMatchObject({
      status: 0,
      stderr: expect.stringContaining(setAsideIn),
    });
  const [{ name }] = await cli.json('data', 'set-aside');
  expect((await cli.failing(2, 'data', 'set-aside', '--delete', name)).error.message).toContain('--yes');
  expect(await cli.json('data', 'set-aside', '--delete', name, '--yes')).toEqual([]);
  expect(existsSync(setAsideIn)).toBe(false);
});

test('no backup is called good whose database is damaged or whose key cannot be read', async () => {
  const { app } = await startPaired();
  const key = join(app.dataFolder, 'data.key');
  writeFileSync(key, 'short');
  await expect(backUp(app)).rejects.toMatchObject({ code: 'keychain' });
  await expect(backUp(app, 'seven77')).rejects.toThrow('at least 8 characters');
  await expect(backUp(app, 'two lines\nof text')).rejects.toThrow('line break');

  const db = new Sqlite(join(app.dataFolder, 'fleet.db')).unsafeMode();
  db.exec(
    `CREATE TABLE t (a); INSERT INTO t VALUES (NULL); PRAGMA writable_schema = ON;
           UPDATE sqlite_schema SET sql = 'CREATE TABLE t (a NOT NULL)' WHERE name = 't'`,
  ).close();
  await expect(backUp(app)).rejects.toMatchObject({ code: 'database-damaged' });
  expect(readdirSync(join(app.dataFolder, 'scratch'))).toEqual([]);
});

test('a backup that is given up leaves nothing behind, and lets the next begin', async () => {
  const app = await startApp();
  const begun = new Promise((resolve) => app.on('data.progress', resolve));
  const backingUp = backUp(app).catch((error) => error.message);
  await begun;
  await expect(backUp(app)).rejects.toMatchObject({ code: 'busy' });
  await app.call('data.cancel', {});
  expect(await backingUp).toContain('no longer on its way');
  expect(readdirSync(join(app.dataFolder, 'scratch'))).toEqual([]);
  await expect(backUp(app, 'short')).rejects.toMatchObject({ code: 'invalid' });
});

test('a job that is given up just as it loads SQLite does not take the process with it', async () => {
  const { dataFolder } = await startApp();
  for (let round = 0; round < rounds(2, 40); round++) {
    const [scratch, givingUp] = [tempFolder(), new AbortController()];
    const job = { dataFolder, scratch, archive: join(scratch, 'archive'), passphrase: PASSPHRASE };
    const giveUp = () => void setTimeout(() => givingUp.abort(), round % 8);
    await expect(runJob('makeBackup', job, givingUp.signal, giveUp)).rejects.toThrow('aborted');
  }
});
