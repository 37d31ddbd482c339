import { startVirtualBoard } from '../../app/simulator/board.ts';
import { serveModel } from '../stand-ins/model-server.ts';
import { audit } from './support/audit.ts';
import { usingModel } from './support/boards.ts';
import { addAndPair, button, openTab, rowOf, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';

const PATH = 'memory/MEMORY.md';

test('memory is edited, clashes, is found again and restored, and is shared with another board', async ({
  keep,
  launch,
}) => {
  const calls = [
    { name: 'write_file', input: { path: `/spiffs/${PATH}`, content: '# Memory\nThe agent’s words\n' } },
  ];
  const model = await keep(
    serveModel(({ results }) => (results.length === 0 ? { calls } : { text: 'Done.' })),
  );
  const files = { [PATH]: '\uFEFF# Memory\r\n', 'photo.bin': Uint8Array.of(0xff, 0xd8, 0) };
  const [board, other, { page }] = await Promise.all([
    keep(startVirtualBoard({ light: true, pairable: true, files, settings: usingModel(model) })),
    keep(startVirtualBoard({ light: true, pairable: true })),
    launch(),
  ]);
  await addAndPair(page, other);
  await addAndPair(page, board);
  const memory = await openTab(page, 'Memory');
  const editor = memory.getByRole('textbox', { name: 'File content' });
  const dialog = page.getByRole('dialog');
  const onBoard = () => Buffer.from(board.files.get(PATH)!).toString();

  await test.step('an edit keeps the file’s form', async () => {
    await button(memory, 'photo.bin').click();
    await expect(memory.getByText('Not a text file')).toBeVisible();
    await button(memory, 'MEMORY.md').click();
    await expect(editor).toHaveText('# Memory');
    await editor.press('ControlOrMeta+End');
    await page.keyboard.insertText('- 浇水\n');
    await editor.press('ControlOrMeta+s');
    await expect.poll(onBoard).toBe('\uFEFF# Memory\r\n- 浇水\r\n');
    await expect(button(memory, 'Save')).toBeHidden();
  });

  await test.step('a draft that clashes with the agent’s change is put to the user', async () => {
    await editor.press('ControlOrMeta+a');
    await page.keyboard.insertText('# Memory\nMy words\n');
    await openTab(page, 'Chat');
    await say(page, 'Rewrite your memory 浇水');
    await expect(page.getByRole('log')).toContainText('Done.');
    await openTab(page, 'Memory');
    await expect(memory).toContainText('changed on the board while you were editing');
    await button(memory, 'Save').click();
    await expect(editor).toContainText(/The agent’s words.*My words/);
    await audit(page);
    await button(memory, 'Keep mine').click();
    await expect.poll(onBoard).toBe('\uFEFF# Memory\r\nMy words\r\n');
  });

  await test.step('what the file once said is found, and restored', async () => {
    await button(page, 'Search').click();
    await page.getByRole('searchbox').fill('浇水');
    await page.getByRole('button', { name: /Rewrite your memory/ }).click();
    await expect(page.getByRole('region', { name: 'Conversation' })).toContainText('Done.');
    await audit(page);
    await page.getByRole('button', { name: /Earlier version/ }).click();
    await expect(memory.getByRole('textbox', { name: 'Changes' })).toContainText('浇水');
    await audit(page);
    await button(memory, 'Restore this version').click();
    await expect.poll(onBoard).toBe('\uFEFF# Memory\r\n- 浇水\r\n');
  });

  await test.step('a job is added, and arrives paused in a copy', async () => {
    const schedule = await openTab(page, 'Schedule');
    await button(schedule, 'New job').click();
    await dialog.getByLabel('Name').fill('Weather');
    await dialog.getByLabel('Message').fill('Tell me the weather');
    await audit(page);
    await button(dialog, 'Save').click();
    await expect(schedule).toContainText('Every day at 08:00');
    await openTab(page, 'Memory');
    await button(memory, 'More actions').click();
    await page.getByRole('menuitem', { name: 'Copy to another board' }).click();
    await dialog.getByRole('combobox').selectOption(other.id);
    await expect(dialog).toContainText('1 job arrives paused');
    await audit(page);
    await button(dialog, 'Copy').click();
    await button(dialog, 'Done').click();
    await rowOf(page, other).click();
    await expect((await openTab(page, 'Schedule')).getByRole('listitem')).toContainText(/Weather.*Paused/);
    await audit(page);
  });

  await test.step('a new skill goes to every board', async () => {
    await button(page, 'Skills').click();
    await button(page, 'New skill').click();
    await dialog.getByRole('textbox').fill('watering');
    await button(dialog, 'Create').click();
    await expect(page.getByRole('textbox', { name: 'File content' })).toContainText('# watering');
    await audit(page);
    await button(page, 'Send to boards').click();
    await button(dialog, 'Select all').click();
    await button(dialog, 'Send').click();
    await expect(dialog).toContainText('Done.');
    for (const each of [board, other]) expect(each.files.text('skills/watering.md')).toMatch(/^# watering/);
  });
});
