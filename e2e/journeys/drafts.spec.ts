import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { startVirtualBoard } from '../../app/simulator/board.ts';
import { electronPath, WHY_NO_ELECTRON } from './support/runtimes.ts';
import { addAndPair, openTab, rowOf } from './support/steps.ts';
import { expect, test } from './support/test.ts';

test.skip(!electronPath, `Electron cannot start, as ${WHY_NO_ELECTRON}.`);

const PATH = 'memory/MEMORY.md';

// The engine has no copy of a draft. A release with another folder, origin, key or shape would not find those
// that the last one left, so whoever changes one of them here has to carry the drafts over.
test('unsaved drafts outlast a restart, in a place that an upgrade keeps', async ({
  folder,
  keep,
  launch,
}) => {
  const [board, first] = await Promise.all([
    keep(startVirtualBoard({ light: true, pairable: true, files: { [PATH]: 'Saved' } })),
    launch(),
  ]);
  await addAndPair(first.page, board);
  await first.page.getByRole('textbox', { name: 'Message' }).fill('Unsent');
  const editor = (await openTab(first.page, 'Memory')).getByRole('textbox', { name: 'File content' });
  await expect(editor).toHaveText('Saved');
  await editor.fill('Unsaved');

  const stored = () =>
    first.page.evaluate(() => ({
      origin: location.origin,
      drafts: JSON.parse(localStorage.drafts),
      fileDrafts: JSON.parse(localStorage.fileDrafts),
    }));
  await expect.poll(stored).toEqual({
    origin: 'app://mimifleet',
    drafts: { [`${board.id}/main`]: 'Unsent' },
    fileDrafts: [{ boardId: board.id, path: PATH, text: 'Unsaved', baseSha256: expect.any(String) }],
  });
  const profile = await first.electron!.evaluate(
    ({ webContents }) => webContents.getAllWebContents()[0].session.storagePath,
  );
  expect(realpathSync.native(profile)).toBe(realpathSync.native(join(folder, 'data/window')));
  await first.close();

  const { page } = await launch();
  await rowOf(page, board).click();
  await expect((await openTab(page, 'Chat')).getByRole('textbox')).toHaveValue('Unsent');
  const memory = await openTab(page, 'Memory');
  await expect(memory.getByRole('textbox', { name: 'File content' })).toHaveText('Unsaved');
});
