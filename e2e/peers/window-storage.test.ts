import { _electron, expect as shows } from '@playwright/test';
import { execFile } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { environment } from '../journeys/support/launch.ts';
import { electronPath } from '../journeys/support/runtimes.ts';
import { button, rowOf } from '../journeys/support/steps.ts';
import { startBoard } from '../support/board.ts';
import { startApp } from '../support/engine.ts';
import { mountSmallDisk } from '../support/small-disk.ts';
import { tempFolder } from '../support/temp-folder.ts';

const PATIENCE = { timeout: 30_000 };

async function prepare({ dataFolder, wrapper = [] }: { dataFolder: string; wrapper?: string[] }) {
  if (!electronPath) throw new Error('This check needs the Electron runtime and a display.');
  const folder = tempFolder();
  const executablePath = join(folder, 'electron');
  writeFileSync(executablePath, `#!/bin/sh\nexec ${wrapper.join(' ')} "${electronPath}" "$@"\n`, {
    mode: 0o755,
  });
  const env = { ...environment(folder), MIMIFLEET_DATA: dataFolder, TMPDIR: folder };
  return {
    async open() {
      const electron = await _electron.launch({
        executablePath,
        args: [process.cwd()],
        env,
        locale: 'en-US',
      });
      onTestFinished(() => electron.close());
      return { electron, page: await electron.firstWindow() };
    },
    openAgain: () => promisify(execFile)(executablePath, ['--no-sandbox', process.cwd()], { env }),
  };
}

async function pairedFolder() {
  const [app, board] = await Promise.all([startApp(), startBoard({ light: true })]);
  await app.adopt(board);
  await app.call('files.sync', { boardId: board.id });
  await app.stop();
  return { board, dataFolder: app.dataFolder };
}

test('the window repairs a damaged database, and a second window gives way to it', async () => {
  const { board, dataFolder } = await pairedFolder();
  const path = join(dataFolder, 'fleet.db');
  writeFileSync(path, readFileSync(path).fill(0xff, 0, 100));
  const window = await prepare({ dataFolder });
  const { electron, page } = await window.open();
  await shows(page.getByRole('alert')).toContainText(/is damaged.*Nothing has been deleted/, PATIENCE);
  await button(page, 'Repair…').click();
  const dialog = page.getByRole('dialog');
  await button(dialog, 'Check and repair').click();
  await shows(dialog).toContainText(/all of it could be read.*Pairings\s*1.*set-aside/s, PATIENCE);
  await button(dialog, 'Done').click();
  await shows(rowOf(page, board)).toContainText('Online', PATIENCE);

  await window.openAgain();
  expect(electron.windows()).toHaveLength(1);
});

test('the window tells of lost changes until that is dismissed', async () => {
  const { dataFolder } = await pairedFolder();
  const path = join(dataFolder, 'fleet.db');
  const earlier = readFileSync(path);
  const app = await startApp({ dataFolder });
  await app.call('skills.save', { name: 'care', data: btoa('# Care\n\nWater the plants.\n') });
  await app.stop();
  writeFileSync(path, earlier);
  const { page } = await (await prepare({ dataFolder })).open();
  const notice = page.getByRole('status').filter({ hasText: 'has lost the changes made from' });
  await button(notice, 'Dismiss').click(PATIENCE);
  await shows(notice).toBeHidden(PATIENCE);
});

test('the app ends if its window is closed just as a repair has let the engine start', async () => {
  const { dataFolder } = await pairedFolder();
  const path = join(dataFolder, 'fleet.db');
  writeFileSync(path, readFileSync(path).fill(0xff, 0, 100));
  const { electron, page } = await (await prepare({ dataFolder })).open();
  const app = electron.process();
  await button(page, 'Repair…').click(PATIENCE);
  await button(page.getByRole('dialog'), 'Check and repair').click();
  await page.waitForFunction(() => document.body.innerText.includes('Loading…'), null, PATIENCE);
  await page.close();
  await expect.poll(() => app.exitCode, PATIENCE).toBe(0);
});

test('the window opens on a read-only or a full disk, says which, and carries on once that is put right', async () => {
  const [{ board, dataFolder }, disk] = await Promise.all([pairedFolder(), mountSmallDisk()]);
  cpSync(dataFolder, disk.seenFromHere, { recursive: true });
  disk.remount('ro');
  const { page } = await (await prepare(disk)).open();
  const alert = page.getByRole('alert');
  await shows(alert).toContainText(/read-only file system.*choose another folder/, PATIENCE);
  disk.remount('rw');
  disk.fill();
  await button(page, 'Try again').click();
  await shows(alert).toContainText(/is full.*Free at least/, PATIENCE);
  disk.free();
  await button(page, 'Try again').click();
  await shows(rowOf(page, board)).toContainText('Online', PATIENCE);

  disk.fill();
  board.log('I', 'pump', 'This does not fit');
  await shows(alert).toContainText(/is full.*catches up by itself/s, PATIENCE);
  disk.free();
  await shows(alert).toBeHidden(PATIENCE);
});
