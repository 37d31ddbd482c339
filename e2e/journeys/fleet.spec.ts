import { startVirtualBoard } from '../../app/simulator/board.ts';
import { serveModel } from '../stand-ins/model-server.ts';
import { audit } from './support/audit.ts';
import { usingModel } from './support/boards.ts';
import { button, details, rowOf, rows } from './support/steps.ts';
import { expect, test } from './support/test.ts';

test('a fleet is selected, tagged, asked and steered by keyboard, and the window keeps its looks', async ({
  keep,
  launch,
}) => {
  const model = await keep(serveModel(() => ({ text: 'All is well.' })));
  const options = { mdns: true, light: true, pairable: true, settings: usingModel(model) };
  const [{ page, electron }, ...boards] = await Promise.all([
    launch(),
    ...[1, 2, 3].map(() => keep(startVirtualBoard(options))),
  ]);
  const dialog = page.getByRole('dialog');
  await expect(rows(page)).toHaveCount(3);
  await button(page, 'Pair all').click();
  await expect(rows(page)).toHaveText(Array(3).fill(/Online.*\d+ KB.*-52 dBm/));

  await test.step('a board with a problem rises to the top', async () => {
    const lastId = await rows(page).last().getAttribute('id');
    const last = boards.find(({ id }) => lastId === `board-${id}`)!;
    await last.close();
    await expect(rowOf(page, last)).toContainText('Offline');
    await expect(rows(page).first()).toHaveId(lastId!);
  });

  await test.step('a selection is tagged, and answers side by side', async () => {
    await rows(page).first().getByRole('checkbox').click();
    await rows(page)
      .nth(1)
      .click({ modifiers: ['Shift'] });
    await audit(page);
    await button(page, 'Tag').click();
    await dialog.getByRole('textbox').fill('Lab');
    await page.keyboard.press('Enter');
    await expect(dialog.getByRole('listitem')).toHaveText('lab');
    await button(dialog, 'Done').click();

    await button(page, 'Message').click();
    await dialog.getByRole('textbox').fill('How are you?');
    await page.keyboard.press('Enter');
    await expect(dialog.getByRole('region')).toHaveText([/is offline/, /All is well.*No tool was used/s]);
    expect(model.requests).toHaveLength(1);
    await audit(page);
    await button(dialog, 'Done').click();
    await page.getByRole('combobox', { name: 'Filter by tag' }).selectOption('tag:lab');
    await expect(rows(page)).toHaveCount(2);
  });

  await test.step('shortcuts and the palette lead to a board and its tabs', async () => {
    await page.getByRole('grid').focus();
    await page.keyboard.press('j');
    await expect(details(page)).toContainText('Offline');
    await page.keyboard.press('ControlOrMeta+k');
    await dialog.getByRole('textbox').fill('gpio');
    await expect(dialog.getByRole('option')).toHaveCount(1);
    await audit(page);
    await page.keyboard.press('Enter');
    await expect(page.getByRole('tab', { selected: true })).toHaveText('GPIO');
    await page.keyboard.press('?');
    await expect(dialog).toContainText('Next board');
    await page.keyboard.press('Escape');
    await expect(dialog).toBeHidden();
    await page.keyboard.press('/');
    await expect(page.getByRole('searchbox', { name: 'Filter boards' })).toBeFocused();
  });

  await test.step('language, theme and layout are remembered, and the native menu follows', async () => {
    const width = Number(await page.getByRole('separator').getAttribute('aria-valuenow'));
    await page.getByRole('separator').press('ArrowRight');
    await button(page, 'Preferences').click();
    await button(dialog, 'Dark').click();
    await button(dialog, '简体中文').click();
    await expect(dialog).toContainText('跟随系统');
    await page.reload();
    await rows(page).first().click();
    await expect(page.getByRole('tabpanel', { name: 'GPIO' })).toContainText('无法读取引脚');
    await expect(page.getByRole('separator')).toHaveAttribute('aria-valuenow', String(width + 20));
    await expect(page.locator('main')).toHaveCSS('background-color', 'rgb(26, 29, 32)');
    await audit(page);
    if (!electron) return;
    const label = await electron.evaluate(({ Menu }) => {
      const item = Menu.getApplicationMenu()!.getMenuItemById('tab.chat')!;
      item.click();
      return item.label;
    });
    expect(label).toBe('开发板：对话');
    await expect(page.getByRole('tab', { selected: true })).toHaveText('对话');
  });
});
