import { startVirtualBoard } from '../../app/simulator/board.ts';
import { serveModel } from '../stand-ins/model-server.ts';
import { usingModel } from './support/boards.ts';
import { addAndPair, button, openTab, say } from './support/steps.ts';
import { expect, test } from './support/test.ts';

const PATH = 'memory/MEMORY.md';

test('an edit keeps the file’s form, and a draft survives the agent changing the file', async ({
  keep,
  launch,
}) => {
  const calls = [{ name: 'write_file', input: { path: `/spiffs/${PATH}`, content: 'The agent’s words\n' } }];
  const model = await keep(
    serveModel(({ results }) => (results.length === 0 ? { calls } : { text: 'Done.' })),
  );
  const files = { [PATH]: '\uFEFF# Memory\r\n', 'photo.bin': Uint8Array.of(0xff, 0xd8, 0) };
  const [board, { page }] = await Promise.all([
    keep(startVirtualBoard({ pairable: true, files, settings: usingModel(model) })),
    launch(),
  ]);
  await addAndPair(page, board);
  const memory = await openTab(page, 'Memory');
  const editor = memory.getByRole('textbox', { name: 'File content' });
  const onBoard = () => Buffer.from(board.files.get(PATH)!).toString();

  await button(memory, 'photo.bin').click();
  await expect(memory.getByText('Not a text file')).toBeVisible();

  await button(memory, 'MEMORY.md').click();
  await expect(editor).toHaveValue('# Memory\n');
  await editor.fill('# Memory\n- 浇水\n');
  await editor.press('ControlOrMeta+s');
  await expect.poll(onBoard).toBe('\uFEFF# Memory\r\n- 浇水\r\n');
  await expect(button(memory, 'Save')).toBeHidden();

  await editor.fill('My words\n');
  await openTab(page, 'Chat');
  await say(page, 'Rewrite your memory');
  await expect(page.getByRole('log')).toContainText('Done.');
  await openTab(page, 'Memory');
  await expect(editor).toHaveValue('My words\n');
  await expect(memory.getByRole('textbox', { name: 'Now on the board' })).toHaveValue('The agent’s words\n');
  await expect(button(memory, 'Save')).toBeHidden();

  await button(memory, 'Overwrite').click();
  await expect.poll(onBoard).toBe('My words\n');
  await expect(memory.getByText('changed on the board')).toBeHidden();
});
