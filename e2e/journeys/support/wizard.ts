import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { writeVirtualRelease } from '../../../app/simulator/virtual-image.ts';
import { button, pickFile } from './steps.ts';

export const NETWORK = { ssid: '三年二班', password: `it's "secret"` };

export const inClassroom = {
  blank: true,
  mdns: true,
  accessPoints: [
    { ssid: NETWORK.ssid, rssi: -48, channel: 6, auth: 3 },
    { ssid: 'eduroam', rssi: -61, channel: 1, auth: 5 },
  ],
  joinWifi: (ssid: string, password: string) =>
    ssid === NETWORK.ssid && password === NETWORK.password
      ? ('connected' as const)
      : ('wrong-password' as const),
};

/** Takes a blank board to its first reply, and gives the time spent waiting for the app. `atStep` sees each screen. */
export async function walkWizard(
  page: Page,
  { folder, serial, modelUrl }: { folder: string; serial: string; modelUrl: string },
  atStep: (name: string) => Promise<void> = async () => undefined,
) {
  const wizard = page.getByRole('dialog');
  const field = (name: string) => wizard.getByLabel(name, { exact: true });
  let waitedMs = 0;
  async function press(name: string, done: () => Promise<void>) {
    const started = performance.now();
    await button(wizard, name).click();
    await done();
    waitedMs += performance.now() - started;
  }
  const goTo = (step: string) =>
    press('Continue', () =>
      expect(wizard.locator('[aria-current=step]')).toHaveText(step, { timeout: 90_000 }),
    );

  await writeVirtualRelease(join(folder, 'build'), { version: '1.0.0' });
  await button(page, 'Set up a board').click();
  await expect(wizard).toContainText('npm run firmware:build');
  await atStep('board');
  await pickFile(page, 'Add a build folder…', join(folder, 'build'));
  await expect(wizard.getByRole('combobox')).toContainText('1.0.0');
  await wizard.getByRole('textbox').fill(serial);
  await goTo('Wi-Fi');

  await wizard.getByRole('radio', { name: NETWORK.ssid }).check();
  await field('Password').fill(NETWORK.password);
  await atStep('wifi');
  await goTo('Provider');

  await wizard.getByRole('combobox').first().selectOption('Another server');
  await wizard.getByLabel('URL').fill(` ${modelUrl}/ `);
  await field('API key').fill('sk-wrong');
  await press('Continue', () => expect(wizard.getByRole('alert')).toContainText('does not know this key'));
  await atStep('provider');
  await field('API key').fill(' sk-right ');
  await goTo('Model');

  await wizard.getByRole('listbox').selectOption('stand-in');
  await atStep('model');
  await goTo('Extras');
  await field('Name').fill('kitchen');
  await atStep('extras');
  await goTo('Hello');
  await expect(wizard).toContainText('can move to any power supply');
  await expect(wizard.getByRole('img', { name: 'Failed' })).toHaveCount(0);
  await atStep('hello');
  await press('Say hello', () => expect(wizard.getByRole('region')).toContainText('I am Mimi'));
  await button(wizard, 'Done').click();
  return waitedMs;
}
