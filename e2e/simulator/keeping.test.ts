import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startVirtualFleet } from '../../app/simulator/fleet.ts';
import { buildVirtualImage } from '../../app/simulator/virtual-image.ts';
import { connect } from '../support/board-client.ts';
import { startBoard } from '../support/board.ts';
import { tempFolder } from '../support/temp-folder.ts';
import { bootReport, install, PROBE, runOn, startProbe } from './probe.ts';

test('boards have locally administered ids and certificates of their own', async () => {
  const boards = await Promise.all([startBoard({ light: true }), startBoard({ light: true })]);
  const [one, two] = await Promise.all(boards.map((board) => connect(board)));
  expect(boards[0].id).toMatch(/^02[0-9a-f]{10}$/);
  expect(boards[0].id).not.toBe(boards[1].id);
  expect(one!.fingerprint).not.toBe(two!.fingerprint);
});

test('a folder keeps the id and certificate of each board, and serves one run at a time', async () => {
  const options = { dir: tempFolder(), light: true, mdns: false };
  async function identify(count?: number) {
    const fleet = await startVirtualFleet({ ...options, count });
    await expect(startVirtualFleet(options)).rejects.toThrow('already running');
    const found = await Promise.all(
      fleet.boards.map(async (board) => [board.id, (await connect(board)).fingerprint]),
    );
    await fleet.close();
    return found;
  }
  const first = await identify(2);
  expect(await identify()).toEqual(first);
});

test('a folder keeps files, settings, ports and an update', async () => {
  const options = { dir: tempFolder(), light: true, files: { seeded: 'a' } };
  const before = await startProbe(options);
  await install(before, await buildVirtualImage({ version: '2.0.0', bundle: PROBE }));
  await runOn(before, ({ slots, files, settings }) => {
    slots.confirm();
    files.rename('seeded', 'moved');
    settings.set('probe', 'port', 'u16', '80');
  });
  await before.close();
  const after = await startProbe(options);
  expect(after.toJSON()).toEqual(before.toJSON());
  expect([after.files.paths(), after.settings.get('probe', 'port', 'u16')]).toEqual([['moved'], '80']);
  expect(await bootReport(after)).toMatchObject({ version: '2.0.0', onTrial: false });
});

test('a process killed while its board writes leaves the folder whole', async () => {
  const dir = tempFolder();
  const bundle = `var firmware = { start({ files, utf8 }) {
    files.append('a', utf8.encode('content'));
    for (let count = 0; ; count++) {
      files.rename('a', 'b');
      files.rename('b', 'a');
      if (count === 20) console.log('writing');
    }
  } };`;
  const script = `import { startVirtualBoard } from ${JSON.stringify(new URL('../../app/simulator/board.ts', import.meta.url))};
    await startVirtualBoard(${JSON.stringify({ dir, bundle, light: true })});`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', script], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  child.kill('SIGKILL');
  await once(child, 'exit');
  const { files } = await startProbe({ dir, light: true });
  expect(files.paths().map((path) => files.text(path))).toEqual(['content']);
});

test('a file that is no dump is refused by name', async () => {
  const from = join(tempFolder(), 'notes.txt');
  await writeFile(from, 'not a dump');
  await expect(startBoard({ from })).rejects.toThrow(/notes\.txt is not a dump/);
});
