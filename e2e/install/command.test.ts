import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { useCli } from '../cli/cli.ts';
import { inDesktopSession } from '../peers/desktop-session.ts';
import { openPty } from '../peers/pty.ts';
import { startModel } from '../stand-ins/model.ts';
import { tempFolder } from '../support/temp-folder.ts';

const cli = useCli();
const MEMORY = '- The plants need water on Fridays.\n';

test('a board is found, paired, talked to and updated, and all is there for the next engine', async () => {
  const calls = [
    { name: 'write_file', input: { path: '/spiffs/memory/MEMORY.md', content: MEMORY } },
    { name: 'gpio_write', input: { pin: 4, state: 1 } },
  ];
  const model = await startModel(({ results }) => (results.length === 0 ? { calls } : { text: 'Noted.' }));
  const [server, sim] = await Promise.all([cli.serve(), cli.sim(1, '--pairable')]);
  const [{ id }] = sim.boards;
  expect(await (await fetch(server.documents()[0].url)).text()).toContain('<title>Mimi Fleet');

  expect(await cli.json('adopt', id)).toMatchObject([{ id }]);
  await cli.json('config', id, `llm.baseUrl=${model.url}`, 'llm.apiKey=stand-in-key');
  expect(await cli.json('chat', id, '--', '--version is text here')).toMatchObject({ reply: 'Noted.' });
  expect((await cli.run('files', 'cat', id, 'memory/MEMORY.md')).stdout).toBe(MEMORY);
  expect(await cli.json('gpio', id, '4')).toMatchObject({ level: 1 });
  await cli.json('sim', 'image', '1.1.0', '--out', 'next.bin');
  expect(await cli.json('update', 'next.bin', id)).toMatchObject([{ result: 'updated' }]);

  expect(await Promise.all([server.stop('SIGINT'), sim.stop()])).toMatchObject([
    { status: 0, stderr: expect.not.stringContaining('Warning') },
    { status: 0 },
  ]);
  await expect.poll(() => existsSync(join(cli.data, 'engine.address'))).toBe(false);
  expect(await cli.json('search', 'Fridays')).toContainEqual(
    expect.objectContaining({ path: 'memory/MEMORY.md' }),
  );
  expect(await cli.failing(2, 'no-such-command')).toMatchObject({ error: { code: 'usage' } });
}, 240_000);

test("a board on a serial port is paired, under a key in the system's keychain", async () => {
  const home = tempFolder();
  const [board] = (await cli.sim(1, '--light')).boards;
  const pty = await openPty(board, home);
  onTestFinished(pty.pull);
  expect(await inDesktopSession(home, true, 'adopt', pty.path)).toMatchObject([{ id: board.id }]);
  expect(existsSync(join(home, 'data/fleet.db'))).toBe(true);
  expect(existsSync(join(home, 'data/data.key'))).toBe(false);
});
