import { join } from 'node:path';
import { startVirtualBoard } from '../../app/simulator/board.ts';
import { writeVirtualRelease } from '../../app/simulator/virtual-image.ts';
import { button, openTab, rows } from './support/steps.ts';
import { expect, test } from './support/test.ts';

test('a stock board moves to managed firmware, with a compiled-in secret and an approved chat', async ({
  folder,
  keep,
  launch,
}) => {
  const build = join(folder, 'build');
  const files = {
    'memory/MEMORY.md': 'The cat is 豆豆.',
    'sessions/tg_4711.jsonl': '',
    'sessions/tg_666.jsonl': '',
  };
  const buildSettings = { 'llm_config/api_key': 'sk-compiled-in' };
  const [board, { page }] = await Promise.all([
    keep(startVirtualBoard({ light: true, stock: 'latest', files, buildSettings })),
    launch(),
    writeVirtualRelease(build, { version: '2.0.0' }),
  ]);
  async function openFlashing() {
    await button(page, 'USB').click();
    await button(page, 'Flash, back up or restore…').click();
  }
  await openFlashing();
  const dialog = page.getByRole('dialog', { name: 'Flash and back up' });
  await button(dialog, 'Move from stock').click();
  await dialog.getByRole('textbox', { name: 'Another port' }).fill(board.serial);
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(dialog, 'Folder…').click()]);
  await chooser.setFiles(build);
  await button(dialog, 'Move to managed firmware').click();

  await dialog.getByLabel('llm.apiKey').fill('sk-compiled-in');
  await button(dialog, 'Continue').click();
  await expect(dialog).toContainText('Runs 2.0.0', { timeout: 45_000 });
  await dialog.getByRole('checkbox', { name: '4711' }).check();
  await button(dialog, 'Allow').click();
  await expect.poll(() => board.settings.get('tg_config', 'allow')).toBe('4711');
  expect(board.settings.get('llm_config', 'api_key')).toBe('sk-compiled-in');
  await button(dialog, 'Done').click();
  await expect(rows(page)).toContainText('2.0.0');

  await test.step('a replacement gets the memory as last synced, and not the older backup', async () => {
    const replacement = await keep(startVirtualBoard({ light: true, blank: true }));
    await rows(page).click();
    await expect(await openTab(page, 'Memory')).toContainText('gpio-control.md');
    await openFlashing();
    await button(dialog, 'Restore').click();
    await dialog.getByRole('textbox', { name: 'Another port' }).fill(replacement.serial);
    await expect(dialog.getByRole('combobox', { name: 'Restore from' })).toContainText('Backup of');
    await button(dialog, 'Restore to board').click();
    await expect(dialog).toContainText('Restored', { timeout: 45_000 });
    await expect.poll(() => replacement.files.paths()).toContain('skills/gpio-control.md');
  });
});
