import { once } from 'node:events';
import { join } from 'node:path';
import { startVirtualFleet } from '../../app/simulator/fleet.ts';
import { writeVirtualRelease } from '../../app/simulator/virtual-image.ts';
import { audit } from './support/audit.ts';
import { writeImage } from './support/boards.ts';
import { button, pickFile, rowOf, rows } from './support/steps.ts';
import { expect, test } from './support/test.ts';

test('a bad image halts at its canary, and a good one reaches a tag with the window closed', async ({
  folder,
  keep,
  launch,
}) => {
  const { boards } = await keep(
    startVirtualFleet({ count: 3, light: true, pairable: true, version: '1.0.0' }),
  );
  const { page, electron } = await launch();
  await expect(rows(page)).toHaveCount(3);
  await button(page, 'Pair all').click();
  await expect(rows(page)).toHaveText(boards.map(() => /Online/));
  for (const board of boards.slice(0, 2)) await rowOf(page, board).getByRole('checkbox').click();
  await button(page, 'Tag').click();
  await page.getByRole('textbox', { name: 'New tags' }).fill('Lab');
  await page.keyboard.press('Enter');
  await expect(button(page, 'Remove the tag lab')).toBeVisible();
  await button(page, 'Done').click();
  const rollOut = (version: string) =>
    button(page.getByRole('listitem').filter({ hasText: version }), 'Roll out…').click();
  const rollout = page.getByRole('region', { name: 'Rollout', exact: true });

  await button(page, 'Updates').click();
  await pickFile(page, 'Add image…', await writeImage(folder, { version: '1.0.1', fault: 'crash-on-boot' }));
  await rollOut('1.0.1');
  await button(page, 'Update 3 boards').click();
  await expect(rollout.getByRole('alert')).toContainText('made to crash on boot');
  await expect(rollout.getByRole('row')).toHaveText([
    /Board/,
    /Canary.*Rolled back/,
    /Untouched/,
    /Untouched/,
  ]);
  await audit(page);
  await button(page, 'Cancel rollout').click();
  await button(page.getByRole('dialog'), 'Cancel rollout').click();
  await expect(rollout).toContainText('Cancelled');

  await button(page, 'Library').click();
  await writeVirtualRelease(join(folder, 'build'), { version: '1.1.0' });
  await pickFile(page, 'Add build folder…', join(folder, 'build'));
  await rollOut('1.1.0');
  await page.getByRole('combobox', { name: 'Boards' }).selectOption('lab');
  await page.getByLabel('Seconds to watch each wave').fill('0');
  await audit(page);
  boards[1].freezeLink();
  await button(page, 'Update 2 boards').click();
  await expect(rollout.getByRole('row')).toHaveCount(3);

  const quit = electron && once(electron.process(), 'exit');
  if (electron) await page.close();
  boards[1].unfreezeLink();
  const versions = () => boards.map((board) => / starts (\S+)/.exec(board.logs()[0].text)[1]);
  await expect.poll(versions).toEqual(['1.1.0', '1.1.0', '1.0.0']);
  await expect.poll(() => boards[1].logs().some(({ text }) => text.includes('confirmed by'))).toBe(true);
  await quit;
});
