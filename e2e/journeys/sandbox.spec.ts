import { sendJson, serveLoopback } from '../../app/simulator/demo-model/loopback.ts';
import { openApp } from './support/launch.ts';
import { electronPath, WHY_NO_ELECTRON } from './support/runtimes.ts';
import { expect, test } from './support/test.ts';

test.skip(!electronPath, `Electron cannot start, as ${WHY_NO_ELECTRON}.`);

test('the window has no Node, and neither fetches, navigates nor opens pop-ups', async ({ folder, keep }) => {
  const fetched: unknown[] = [];
  const site = await keep(
    serveLoopback(({ url }, _body, response) => sendJson(response, 200, fetched.push(url))),
  );
  const { page, electron } = await keep(openApp(folder));
  await expect(page.getByText('Looking for boards')).toBeVisible();
  const home = page.url();

  const exposed = await page.evaluate(() => ({
    node: ['require', 'process', 'Buffer', 'module'].filter((name) => name in window),
    port: Object.keys(window.mimiFleet).sort(),
  }));
  expect(exposed).toEqual({ node: [], port: ['onCommand', 'onMessage', 'send', 'setFrame'] });

  const preferences = await electron!.evaluate(({ BrowserWindow, shell }) => {
    // A link goes to the user's browser, which this journey must not start.
    shell.openExternal = () => Promise.resolve();
    const { webContents } = BrowserWindow.getAllWindows()[0];
    globalThis.navigation = new Promise((resolve) =>
      webContents.once('will-navigate', (event) => resolve({ prevented: event.defaultPrevented })),
    );
    return webContents.getLastWebPreferences();
  });
  expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });

  await expect(page.evaluate((url) => fetch(url, { mode: 'no-cors' }), site.url)).rejects.toThrow(
    'Failed to fetch',
  );
  expect(await page.evaluate((url) => window.open(url) === null, site.url)).toBe(true);
  await page.evaluate((url) => location.assign(url), site.url);
  expect(await electron!.evaluate(() => globalThis.navigation)).toEqual({ prevented: true });

  const open = await electron!.evaluate(({ webContents }) =>
    webContents.getAllWebContents().map((each) => each.getURL()),
  );
  expect(open).toEqual([home]);
  expect(fetched).toEqual([]);
});
