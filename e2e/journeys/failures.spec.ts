import { readFile, writeFile } from 'node:fs/promises';
import { startVirtualBoard } from '../../app/simulator/board.ts';
import { serveModel } from '../stand-ins/model-server.ts';
import { usingModel, writeImage } from './support/boards.ts';
import { addAndPair, button, openTab, pickFile, rowOf, say, updateTo } from './support/steps.ts';
import { expect, test } from './support/test.ts';

test('each failure is shown with its cause', async ({ folder, keep, launch }) => {
  const model = await keep(serveModel(() => ({ text: 'Hello.' }), { apiKey: 'another-key' }));
  const options = {
    pairable: true,
    version: '1.0.0',
    files: { 'memory/MEMORY.md': 'Kept.' },
    settings: usingModel(model),
  };
  const [board, { page }] = await Promise.all([keep(startVirtualBoard(options)), launch()]);
  await addAndPair(page, board);

  await test.step('the model refuses the key', async () => {
    await say(page, 'Hello?');
    await expect(page.getByRole('alert')).toContainText(/The turn failed.*127\.0\.0\.1.*401/);
  });

  await test.step('a setting is refused, and the right key then mends the chat', async () => {
    const settings = await openTab(page, 'Settings');
    await settings.getByLabel('API key').fill('another-key');
    await settings.getByLabel('Longest reply').fill('many');
    await button(settings, 'Save').click();
    await expect(settings.getByRole('alert')).toContainText('llm.maxTokens');
    await settings.getByLabel('Longest reply').fill('1000');
    await button(settings, 'Save').click();
    await expect(settings.getByText('Saved to the board')).toBeVisible();
    await expect(settings.getByLabel('API key')).toHaveValue('');

    const chat = await openTab(page, 'Chat');
    await say(page, 'And now?');
    await expect(chat.getByText('Hello.', { exact: true })).toBeVisible();
  });

  await test.step('a damaged image is refused', async () => {
    const firmware = await openTab(page, 'Firmware');
    const path = await writeImage(folder, { version: '1.0.1' });
    await writeFile(path, (await readFile(path)).subarray(0, 500_000));
    await pickFile(page, 'Add image…', path);
    await expect(firmware.getByRole('alert')).toContainText(/1\.0\.1\.bin was not added.*damaged/);
    await expect(firmware).toContainText('No images yet');
  });

  await test.step('an image that crashes is rolled back', async () => {
    await updateTo(page, await writeImage(folder, { version: '1.0.2', fault: 'crash-on-boot' }), '1.0.2');
    await expect(page.getByRole('alert')).toContainText(/gave up 1\.0\.2.*crash/);
    await expect(page.getByRole('tabpanel')).toContainText(/Running version\s*1\.0\.0/);
  });

  await test.step('an offline board shows what is stored, and nothing live', async () => {
    await board.close();
    await expect(rowOf(page, board)).toContainText('Offline');
    await expect(await openTab(page, 'GPIO')).toHaveText(/pins cannot be read.*offline/);
    const memory = await openTab(page, 'Memory');
    await expect(memory.getByRole('textbox', { name: 'File content' })).toHaveText('Kept.');
    const chat = await openTab(page, 'Chat');
    await chat.getByRole('textbox').fill('Anyone there?');
    await expect(button(chat, 'Send')).toBeDisabled();
    await expect(chat).toContainText(/Hello\?.*The turn failed.*And now\?.*The board is offline/s);
  });
});
