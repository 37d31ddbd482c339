import Sqlite from 'better-sqlite3';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { readAddress } from '../../app/engine/process/engine-address.ts';
import { startBoard } from '../support/board.ts';
import { tempFolder } from '../support/temp-folder.ts';
import { adopt, runCommand, startEngineProcess, untilOnline } from '../support/engine-process.ts';
import { rounds } from './size.ts';

test('engines that race for a folder leave one, whatever a kill or a reboot has left there', async () => {
  const place = { dataFolder: tempFolder() };
  const inFolder = (name: string) => join(place.dataFolder, name);
  const board = await startBoard({ light: true });
  const first = await startEngineProcess(place);
  await adopt(first.app, board);
  await first.kill();

  const leftovers = [
    () => 'a socket that nobody listens on',
    () => {
      rmSync(dirname(readAddress(place.dataFolder)), { recursive: true });
      for (const name of ['engine.lock', 'engine.address', 'fleet.db-shm'])
        writeFileSync(inFolder(name), 'junk'.repeat(999));
    },
  ];
  for (let round = 0; round < rounds(2, 20); round++) {
    leftovers[round % leftovers.length]();
    const racers = await Promise.all([1, 2, 3].map(() => startEngineProcess(place)));
    await racers[0].app.call('fleet.rename', { boardId: board.id, name: `round-${round}` });
    for (const { app } of racers)
      expect(await untilOnline(app)).toMatchObject([{ name: `round-${round}`, status: 'online' }]);
    await expect.poll(() => racers.filter(({ child }) => child?.exitCode === null).length).toBe(1);
    await Promise.all(racers.map(({ kill }) => kill()));
  }
});

test('an engine whose socket is cleared away makes another', async () => {
  const place = { dataFolder: tempFolder() };
  await startEngineProcess(place);
  rmSync(dirname(readAddress(place.dataFolder)), { recursive: true });
  await expect.poll(() => readAddress(place.dataFolder)).not.toBeNull();
  expect((await startEngineProcess(place)).child).toBeUndefined();
});

test('a path that is too long, or a newer database, is refused with the remedy, and a repair leaves that alone', async () => {
  const dataFolder = tempFolder();
  const long = join(dataFolder, ...Array(6).fill('long'.repeat(25)));
  expect(await runCommand({ dataFolder: long }, 'list')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/path is \d+ bytes long.*Choose a shorter one/),
  });
  expect(existsSync(long)).toBe(false);

  const path = join(dataFolder, 'fleet.db');
  new Sqlite(path).exec('PRAGMA user_version = 999').close();
  const before = readFileSync(path);
  expect(await runCommand({ dataFolder }, 'data', 'repair')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/newer Mimi Fleet\. Update the app/),
  });
  expect(readFileSync(path)).toEqual(before);
});
