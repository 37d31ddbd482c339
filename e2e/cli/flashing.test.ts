import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startVirtualBoard } from '../../app/simulator/board.ts';
import { writeVirtualRelease } from '../../app/simulator/virtual-image.ts';
import { useCli } from './cli.ts';

const cli = useCli();

test('flashing commands mean a relative port from their own folder, ignore no file, and drop no allowed chat', async () => {
  const files = { 'sessions/tg_4711.jsonl': '', 'sessions/tg_666.jsonl': '' };
  const [board] = await Promise.all([
    startVirtualBoard({ light: true, stock: 'latest', files }),
    writeVirtualRelease(join(cli.folder, 'build'), { version: '2.0.0' }),
    cli.serve(),
  ]);
  onTestFinished(() => board.close());

  expect((await cli.failing(1, 'backup', './tty')).error.message).toContain(join(cli.folder, 'tty'));
  expect((await cli.failing(2, 'flash', '2.0.0', 'spiffs.bin', board.serial)).error.message).toContain(
    'spiffs.bin',
  );
  // As PowerShell's `>` writes it.
  const allowed = cli.write('allowed.txt', Buffer.from('\ufeff4711\r\n', 'utf16le'));
  const { stdout } = await cli.run('migrate', 'build', board.serial, '--set', `telegram.allow=@${allowed}`);
  expect(stdout).toContain(`mimifleet config ${board.id} telegram.allow=4711,666\n`);
});
