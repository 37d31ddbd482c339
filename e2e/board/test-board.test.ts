import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildVirtualImage } from '../../app/simulator/virtual-image.ts';
import { startBoard } from '../support/board.ts';
import { tempFolder } from '../support/temp-folder.ts';

async function run(...args: string[]) {
  // As npm runs it, when it is typed in the image's folder.
  const env = { ...process.env, INIT_CWD: tempFolder() };
  await writeFile(join(env.INIT_CWD, 'image.bin'), await buildVirtualImage({ version: '1.0.0' }));
  return new Promise<{ status: unknown; stdout: string; stderr: string }>((resolve) =>
    execFile(
      process.execPath,
      ['e2e/board/run.ts', '--image', 'image.bin', ...args],
      { env },
      (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

test('a virtual board passes, rolls back and keeps its data', async () => {
  const board = await startBoard({
    files: { 'memory/MEMORY.md': 'mine' },
    settings: [{ namespace: 'llm_config', key: 'api_key', value: 'secret' }],
  });
  const { status, stdout, stderr } = await run(board.serial, '--yes', '--pin', '4');
  expect(stderr).toContain('outputs may drop');
  expect(stdout).toMatch(/^passed +the rollback names the image and its crash$/m);
  expect(stdout).toMatch(/^[5-9]\d passed, 0 failed/m);
  expect(status).toBe(0);
  expect(board.counters).toMatchObject({ boots: 3, crashes: 1 });
  expect(board.files.text('memory/MEMORY.md')).toBe('mine');
  expect(board.settings.get('llm_config', 'api_key')).toBe('secret');
});

test('a board is not touched without consent, or if the suite would remove files', async () => {
  const board = await startBoard({ light: true, files: { 'conformance/notes.md': 'mine' } });
  expect(await run(board.serial)).toMatchObject({ status: 2, stderr: expect.stringContaining('--yes') });
  expect(await run(board.serial, '--yes')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('conformance/'),
  });
  expect(board.counters.boots).toBe(1);
});
