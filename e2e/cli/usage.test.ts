import { spawnSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { buildAppImage } from '../../app/formats/app-image.ts';
import manifest from '../../package.json' with { type: 'json' };
import { BIN } from '../support/command.ts';
import { useCli } from './cli.ts';

const cli = useCli();

test('--version and --help succeed', async () => {
  expect(await cli.run('--version')).toMatchObject({ status: 0, stdout: `${manifest.version}\n` });
  expect(await cli.json('--version')).toEqual({ version: manifest.version });
  expect(await cli.run('help', 'sync')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('sync [options]'),
  });
  expect(await cli.run('files', 'cat', '--help')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/files cat .*<board> <path>[^]*--json/),
  });
});

test.each([
  [[], /command is missing/],
  [['lisst'], /Did you mean list/],
  [['heap'], /missing required argument 'board'/],
  [['gpio', 'kitchen', '4', 'on'], /high, low, release/],
  [['sim', '--count', '1.5'], /whole number/],
  [['list', '--interface', 'eth0'], /IPv4 address/],
  [['list', '--data', ''], /path is empty/],
  [['inbox', 'kitchen', 'approve'], /needs the id/],
])('wrong usage exits with 2 and touches nothing: %j', async (args, message) => {
  const document = await cli.failing(2, ...args);
  expect(document).toEqual({ error: { code: 'usage', message: expect.stringMatching(message) } });
  expect(existsSync(cli.data)).toBe(false);
});

test('a secret that was parted from its key is not repeated', async () => {
  const { status, stdout, stderr } = await cli.run('config', 'kitchen', 'llm.apiKey=', 'sk-hidden');
  expect([status, stdout, stderr]).toEqual([2, '', 'mimifleet: Setting 2 is not written as KEY=VALUE.\n']);
});

test.each([
  ['in UTF-16 with no BOM', Buffer.from('sk-key\r\n', 'utf16le'), /not UTF-8/],
  ['that is empty', '\n', /is empty/],
])('a value file %s is refused', async (_, content, message) => {
  const { error } = await cli.failing(1, 'config', 'kitchen', `llm.apiKey=@${cli.write('key.txt', content)}`);
  expect(error.message).toMatch(message);
});

test('a file that cannot be read is named, with the cause', async () => {
  const messageFor = async (path) => (await cli.failing(1, 'inspect', path)).error.message;
  expect(await messageFor('absent.bin')).toBe('Cannot read absent.bin: no such file or directory.');
  expect(await messageFor('.')).toBe('Cannot read .: it is a folder.');
  expect(await messageFor(cli.write('huge.bin', Buffer.alloc(32 * 1024 * 1024 + 1)))).toMatch(
    /larger than 32 MB/,
  );
});

test('inspect needs no engine, and keeps an image’s text from the terminal', async () => {
  const version = '\x1b[2J\x9b1\nValid  no';
  const path = cli.write('app.bin.gz', gzipSync(buildAppImage({ project: 'lamp', version })));
  expect(await cli.json('inspect', path)).toMatchObject({
    valid: true,
    chip: 'ESP32-S3',
    project: 'lamp',
    version,
  });
  expect((await cli.run('inspect', path)).stdout).toContain('Version  \\u001b[2J\\u009b1\\nValid  no\n');
  expect(existsSync(cli.data)).toBe(false);
});

test('the launcher says what is missing: a newer Node, or the build', () => {
  const copy = join(cli.folder, 'bin/mimifleet.mjs');
  cpSync(BIN, copy);
  const launch = (...args) => spawnSync(process.execPath, args, { encoding: 'utf8' });
  expect(launch(copy)).toMatchObject({ status: 1, stderr: expect.stringContaining('npm run build') });
  const asNode20 = 'data:text/javascript,Object.defineProperty(process.versions,"node",{value:"20.20.0"})';
  expect(launch('--import', asNode20, BIN, '--version')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/needs Node 24 or later, and this is Node 20.20.0/),
  });
});
