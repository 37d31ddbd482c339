import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connectToEngine } from '../../../app/engine/process/connect.ts';
import { writeVirtualRelease } from '../../../app/simulator/virtual-image.ts';
import { useCli } from '../../cli/cli.ts';
import { BIN } from '../../support/command.ts';
import { PAGES } from './pages.ts';
import { FILES, sceneOf } from './scenes.ts';

const RUNS_UNTIL_STOPPED = /^mimifleet (serve|sim(?! image))\b| --follow\b/;
const BEYOND_THE_TEST = /\/dev\/|\bCOM\d|(?<![\d.])(?!127\.)\d+\.\d+\.\d+\.\d+/;

/** Runs a line as its reader would, who agrees when asked and stops what does not end. */
async function run(line: string, { folder, data }: { folder: string; data: string }) {
  const script = `mimifleet() { exec "$NODE" "$BIN" --yes "$@"; }; ${line}`;
  const child = spawn('bash', ['-o', 'pipefail', '-c', script], {
    cwd: folder,
    env: {
      ...process.env,
      NODE: process.execPath,
      BIN,
      HOME: folder,
      MIMIFLEET_DATA: data,
      MIMIFLEET_INTERFACE: '127.0.0.1',
    },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  onTestFinished(() => void child.kill());
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  if (RUNS_UNTIL_STOPPED.test(line)) child.stdout.once('data', () => child.kill());
  const [status] = await once(child, 'close');
  return { status, output };
}

describe.each(PAGES.filter(({ examples }) => examples.length > 0))('$path', ({ path, examples, blocks }) => {
  const cli = useCli();

  test('its examples succeed in order, on virtual boards', { timeout: 240_000 }, async () => {
    await cli.serve();
    const client = await connectToEngine({ dataFolder: cli.data, interfaceAddress: '127.0.0.1' });
    onTestFinished(() => client.close());
    for (const [name, content] of Object.entries(FILES)) cli.write(name, content);
    for (const { language, text } of blocks) if (language === 'csv') cli.write('class.csv', text);
    if (examples.some((line) => line.includes(' build/')))
      await writeVirtualRelease(join(cli.folder, 'build'), { version: '1.1.0' });
    const standIns = Object.entries(await sceneOf(path)(client, cli.folder));

    for (const example of examples) {
      const line = standIns.reduce((text, [words, standIn]) => text.replaceAll(words, standIn), example);
      expect(line, 'Give this port or address a stand-in, in scenes.ts.').not.toMatch(BEYOND_THE_TEST);
      const { status, output } = await run(line, cli);
      expect(status, `${example}\n${output}`).toBe(0);
      expect(output, example).not.toBe('');
    }
  });
});
