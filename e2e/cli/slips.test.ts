import { beforeAll, expect, test } from 'vitest';
import { useCli } from './cli.ts';

const cli = useCli();
let port: string;

beforeAll(async () => {
  const [{ boards }] = await Promise.all([cli.sim(1, '--light'), cli.serve()]);
  port = boards[0].serial;
  await cli.json('adopt', port);
  cli.write('empty.md', '\r\n');
});

test.each([
  [['firmware', 'list'], 2, 'Usage: mimifleet firmware [options] [add|history]'],
  [['logs', 'all', '--since', 'yesterday'], 2, '"2026-03-18 14:05", or one like 30m'],
  [['update', '1.1', 'all'], 1, '1.1 is no file or folder, and no version'],
  [['files', 'cat', 'all', 'memory.md'], 1, 'but it has memory/MEMORY.md'],
  [['config', 'all', 'api_key=sk-1'], 1, 'Did you mean llm.apiKey?'],
  [['profile', 'save', 'class', '--personality', 'empty.md'], 1, 'empty.md is empty'],
  [['skills', 'add', 'empty.md'], 1, 'empty.md is empty'],
])('a slip is answered with the way on: %j', async (args, status, text) => {
  expect(await cli.run(...args)).toMatchObject({ status, stderr: expect.stringContaining(text) });
});

test('a roster that is given no ports says so', async () => {
  const { status, stderr } = await cli.run('setup', cli.write('class.csv', 'name\nAda\nBo\n'));
  expect([status, stderr]).toEqual([1, expect.stringContaining('No board yet for 2 rows')]);
});

test('a personality saved on Windows is the same as any other', async () => {
  const file = cli.write('soul.md', '\ufeff# Soul\r\n\r\nKind.\r\n');
  expect((await cli.json('profile', 'save', 'class', '--personality', file)).personality).toBe(
    '# Soul\n\nKind.\n',
  );
});

test('adopting says when the key is kept in a file', async () => {
  expect((await cli.run('adopt', port)).stderr).toContain(`in a file that only you can read, in ${cli.data}`);
});
