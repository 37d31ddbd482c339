import { expect, type Locator, type Page } from '@playwright/test';
import type { OpenPage } from './launch.ts';

export const button = (scope: Pick<Page, 'getByRole'>, name: string) =>
  scope.getByRole('button', { name, exact: true });

export const rows = (page: Page) => page.getByRole('grid').getByRole('rowgroup').getByRole('row');
export const rowOf = (page: Page, board: { id: string }) => page.locator(`#board-${board.id}`);
export const details = (page: Page) => page.getByRole('region', { name: 'Board', exact: true });

export async function openTab(page: Page, name: string) {
  await page.getByRole('tab', { name }).click();
  return page.getByRole('tabpanel', { name });
}

/** Gives the pin's controls. */
export async function openPin(page: Page, pin: number) {
  const gpio = await openTab(page, 'GPIO');
  await gpio.getByTitle(`GPIO ${pin},`).click();
  return gpio.getByRole('group', { name: `GPIO ${pin}`, exact: true });
}

export async function addAddress(page: Page, address: string) {
  await button(page, 'Add board').click();
  await page.getByRole('textbox', { name: 'Address' }).fill(address);
  await page.keyboard.press('Enter');
}

export async function addPort(page: Page, port: string) {
  await button(page, 'USB').click();
  await page.getByRole('textbox', { name: 'Another port' }).fill(port);
  await page.keyboard.press('Enter');
}

/** Leaves the board open. */
export async function addAndPair(page: Page, board: { id: string; host: string; port: number }) {
  await addAddress(page, `${board.host}:${board.port}`);
  await button(details(page), 'Pair').click();
  await expect(rowOf(page, board)).toContainText('Online');
}

export async function say(page: Page, text: string) {
  await page.getByRole('textbox', { name: 'Message' }).fill(text);
  await expect(button(page, 'Send')).toBeEnabled();
  await page.keyboard.press('Enter');
}

export async function pickFile(page: Page, buttonName: string, path: string) {
  const chooser = page.waitForEvent('filechooser');
  await button(page, buttonName).click();
  await (await chooser).setFiles(path);
}

/** Presses a button that offers a file. Electron may still be writing it afterwards. */
export async function saveAs({ page, electron }: Omit<OpenPage, 'close'>, path: string, offering: Locator) {
  await electron?.evaluate(
    ({ session }, to) => void session.defaultSession.once('will-download', (_, item) => item.setSavePath(to)),
    path,
  );
  const saved = electron ? null : page.waitForEvent('download').then((download) => download.saveAs(path));
  await offering.click();
  await saved;
}

export async function updateTo(page: Page, imagePath: string, version: string) {
  await pickFile(page, 'Add image…', imagePath);
  const library = page.getByRole('region', { name: 'Library' });
  await button(library.getByRole('listitem').filter({ hasText: version }), 'Update…').click();
  await expect(page.getByRole('dialog')).toContainText('Outputs may drop');
  await button(page, 'Update and restart').click();
}
