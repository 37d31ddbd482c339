import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomBytes } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { backUp, forgeBackup, PASSPHRASE, restore } from '../support/app-data.ts';
import { startBoard } from '../support/board.ts';
import { commandLine } from '../support/command.ts';
import { startApp, startPaired } from '../support/engine.ts';
import { startEngineProcess } from '../support/engine-process.ts';
import { filesIn, findPlanted } from '../support/planted.ts';
import { mountSmallDisk } from '../support/small-disk.ts';
import { tempFolder } from '../support/temp-folder.ts';
import { inDesktopSession } from './desktop-session.ts';

/** Runs a shell command at a terminal, types the passphrase at each prompt, and gives what the terminal showed. */
async function atTerminal(cwd: string, command: string, env = {}): Promise<string> {
  const script = spawn('script', ['-qec', command, '/dev/null'], { cwd, env: { ...process.env, ...env } });
  onTestFinished(() => void script.kill());
  let shown = '';
  let answered = 0;
  script.stdout.setEncoding('utf8').on('data', (text) => {
    const asked = (shown += text).match(/(passphrase[^:\n]*|again): /gi)?.length ?? 0;
    // A person too types only a while after the prompt, by when the echo is off.
    for (; answered < asked; answered++) setTimeout(() => script.stdin.write(`${PASSPHRASE}\r`), 500);
  });
  expect((await once(script, 'close'))[0], shown).toBe(0);
  return shown;
}

test('age and tar open a backup as a data folder, and what they pack again is restored', async () => {
  if (spawnSync('age', ['--version']).error) throw new Error('This check needs age.');
  const { app, boardId } = await startPaired();
  await app.stop();
  const folder = tempFolder();
  const mimifleet = commandLine(['--interface=127.0.0.1', 'data', 'backup', 'ours.age']).flat();
  const shown = await atTerminal(folder, mimifleet.map((word) => `'${word}'`).join(' '), {
    MIMIFLEET_DATA: app.dataFolder,
  });
  expect(shown).toContain('Wrote and checked');
  expect(shown).not.toContain(PASSPHRASE);

  const opened = join(folder, 'opened');
  mkdirSync(opened);
  await atTerminal(opened, 'age -d -o ../ours.tgz ../ours.age && tar xzf ../ours.tgz');
  await atTerminal(opened, 'tar czf ../theirs.tgz * && age -p -o ../theirs.age ../theirs.tgz');
  const direct = await startApp({ dataFolder: opened });
  await direct.untilStatus(boardId, 'online');
  await direct.stop();

  const other = await startApp();
  await restore(other, readFileSync(join(folder, 'theirs.age')));
  await (await other.restart()).untilStatus(boardId, 'online');
}, 180_000);

test("a pairing moves from GNOME's keyring to another, and the key touches neither disk", async () => {
  const board = await startBoard({ light: true });
  const [old, moved, outside] = [tempFolder(), tempFolder(), tempFolder()];
  const [file, passphrase] = [join(outside, 'all.age'), join(outside, 'passphrase.txt')];
  writeFileSync(passphrase, `${PASSPHRASE}\n`);
  const data = (action: string) => ['data', action, file, '--passphrase-file', passphrase];

  await inDesktopSession(old, true, 'adopt', `${board.host}:${board.port}`);
  expect(await inDesktopSession(old, false, ...data('backup'))).toMatchObject({
    error: { code: 'keychain' },
  });
  expect(existsSync(file)).toBe(false);
  expect(await inDesktopSession(old, true, ...data('backup'))).toMatchObject({ holds: { pairings: 1 } });
  expect(await inDesktopSession(moved, true, ...data('restore'))).toMatchObject({ holds: { pairings: 1 } });
  expect(await inDesktopSession(moved, true, 'heap', board.id)).toMatchObject({
    totalFree: expect.any(Number),
  });

  // A computer with no keychain takes it too, and so shows what the key is.
  const bare = await startApp();
  await restore(bare, readFileSync(file));
  await (await bare.restart()).untilStatus(board.id, 'online');
  const key = { key: readFileSync(join(bare.dataFolder, 'data.key'), 'utf8') };
  for (const home of [old, moved]) expect(findPlanted(key, filesIn(home))).toEqual([]);
}, 180_000);

test('a disk that fills during a backup or a restore is named, and the data is as it was', async () => {
  const disk = await mountSmallDisk();
  const { app: engine } = await startEngineProcess(disk);
  await engine.call('skills.save', { name: 'care', data: btoa('# Care\n\nWater the plants.\n') });
  const large = randomBytes(18 << 20);
  mkdirSync(join(disk.seenFromHere, 'images'));
  writeFileSync(join(disk.seenFromHere, 'images/large.bin'), large);

  await expect(backUp(engine)).rejects.toMatchObject({ code: 'disk-full' });
  await expect(restore(engine, large)).rejects.toMatchObject({ code: 'disk-full' });
  const swelling = await forgeBackup({ 'fleet.db': Buffer.alloc(large.length) });
  await expect(restore(engine, swelling)).rejects.toThrow('The backup unpacks to 18 MB');
  expect(readdirSync(join(disk.seenFromHere, 'scratch'))).toEqual([]);
  expect(await engine.call('skills.read', { name: 'care' })).toMatchObject({ path: 'skills/care.md' });
}, 180_000);
