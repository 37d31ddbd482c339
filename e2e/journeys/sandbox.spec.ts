import { pathToFileURL } from 'node:url';
import { sendJson, serveLoopback } from '../../app/simulator/demo-model/loopback.ts';
import { openApp } from './support/launch.ts';
import { electronPath, WHY_NO_ELECTRON } from './support/runtimes.ts';
import { expect, test } from './support/test.ts';

test.skip(!electronPath, `Electron cannot start, as ${WHY_NO_ELECTRON}.`);

const HOME = 'app://mimifleet/index.html';

// The numbers are those of the checklist in Electron's security tutorial. Its fuses are read in e2e/install.
test("the window passes Electron's security checklist", async ({ folder, keep }) => {
  const fetched: unknown[] = [];
  const site = await keep(
    serveLoopback(({ url }, _body, response) => sendJson(response, 200, fetched.push(url))),
  );
  const { page, electron } = await keep(openApp(folder));
  const main = electron!.evaluate.bind(electron);
  await expect(page.getByText('Looking for boards')).toBeVisible();

  await test.step('2-4, 6, 8-11: the preferences are the safe ones', async () => {
    const preferences = await main(({ webContents }) =>
      webContents.getAllWebContents()[0].getLastWebPreferences(),
    );
    expect(preferences).toMatchObject({
      nodeIntegration: false,
      nodeIntegrationInSubFrames: false,
      contextIsolation: true,
      sandbox: true,
      webSecurity: true,
      allowRunningInsecureContent: false,
      experimentalFeatures: false,
      enableBlinkFeatures: '',
      webviewTag: false,
    });
  });

  await test.step('20: the page has no Node, and a listener gets no IPC event', async () => {
    const exposed = await page.evaluate(() => {
      window.heard = new Promise((resolve) => window.mimiFleet.onCommand((...args) => resolve(args)));
      return {
        node: ['require', 'process', 'Buffer', 'module'].filter((name) => name in window),
        port: Object.keys(window.mimiFleet).sort(),
        // What `ipcRenderer.on` returns is `ipcRenderer`.
        returned: [window.mimiFleet.onCommand(() => 0), window.mimiFleet.onMessage(() => 0)].map(String),
      };
    });
    expect(exposed).toEqual({
      node: [],
      port: ['onCommand', 'onMessage', 'send', 'setFrame'],
      returned: ['undefined', 'undefined'],
    });
    await main(({ webContents }) => webContents.getAllWebContents()[0].send('frame', 'page.fleet'));
    expect(await page.evaluate(() => window.heard)).toEqual(['page.fleet']);
  });

  await test.step('5: it may write to the clipboard, and has no other permission', async () => {
    const names = ['camera', 'microphone', 'geolocation', 'notifications', 'clipboard-read', 'midi'];
    const stateOf = (name) =>
      page.evaluate(async (name) => (await navigator.permissions.query({ name })).state, name);
    for (const name of names) expect(await stateOf(name), name).toBe('denied');
    expect(await stateOf('clipboard-write')).toBe('granted');
    expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');
  });

  await test.step('1, 7: it loads nothing from elsewhere, and runs no inline script', async () => {
    const refused = await page.evaluate(async (url) => {
      const directives = new Set();
      const add = (tag, properties) =>
        document.body.append(Object.assign(document.createElement(tag), properties));
      document.addEventListener('securitypolicyviolation', (event) =>
        directives.add(event.effectiveDirective),
      );
      add('script', { text: 'window.ran = true' });
      add('img', { src: url });
      add('iframe', { src: url });
      await fetch(url, { mode: 'no-cors' }).catch(() => undefined);
      while (directives.size < 4) await new Promise((resolve) => setTimeout(resolve));
      document.querySelector('iframe').remove();
      return { directives: [...directives].sort(), ran: 'ran' in window };
    }, site.url);
    expect(refused).toEqual({
      directives: ['connect-src', 'frame-src', 'img-src', 'script-src-elem'],
      ran: false,
    });
  });

  await test.step("18: its own scheme serves the page's files, and no other", async () => {
    expect(page.url()).toBe(HOME);
    const paths = ['index.html', '../main/index.js', 'assets/..%2f..%2fmain%2findex.js', 'assets/none.js'];
    const statuses = await main(
      ({ net }, paths) =>
        Promise.all(paths.map(async (path) => (await net.fetch(`app://mimifleet/${path}`)).status)),
      paths,
    );
    expect(statuses).toEqual([200, 404, 404, 404]);
  });

  await test.step('14, 15: it opens no window, and only plain web links go to the browser', async () => {
    await main(({ shell }) => {
      globalThis.opened = [];
      // This journey must not start the user's browser.
      shell.openExternal = async (url) => void globalThis.opened.push(url);
    });
    const links = [
      pathToFileURL(folder).href,
      'mailto:a@localhost',
      site.url.replace('//', '//bank@'),
      site.url,
    ];
    expect(await page.evaluate((links) => links.map((url) => window.open(url)), links)).toEqual(
      links.map(() => null),
    );
    await expect.poll(() => main(() => globalThis.opened)).toEqual([`${site.url}/`]);
  });

  await test.step('13: it cannot leave its page', async () => {
    await main(({ webContents }) => {
      const [contents] = webContents.getAllWebContents();
      globalThis.prevented = new Promise((resolve) =>
        contents.once('will-navigate', (event) => resolve(event.defaultPrevented)),
      );
    });
    await page.evaluate((url) => location.assign(url), site.url);
    expect(await main(() => globalThis.prevented)).toBe(true);
    expect(
      await main(({ webContents }) => webContents.getAllWebContents().map((each) => each.getURL())),
    ).toEqual([HOME]);
    expect(fetched).toEqual([]);
  });

  await test.step('17: a page from elsewhere, were it in the window, is not heard', async () => {
    const heard = await main(
      async ({ nativeTheme, webContents }, [site, home]) => {
        const [contents] = webContents.getAllWebContents();
        const nextFrame = () =>
          new Promise((resolve) => contents.ipc.once('frame', (_event, frame) => resolve(frame)));
        const [frame] = await Promise.all([nextFrame(), contents.loadURL(home)]);
        const ask = async (theme) => {
          const asking = `mimiFleet.setFrame(${JSON.stringify({ ...frame, theme })})`;
          await Promise.all([nextFrame(), contents.executeJavaScript(asking)]);
          return nativeTheme.themeSource === theme;
        };
        const fromHome = await ask('dark');
        await contents.loadURL(site);
        return { fromHome, fromSite: await ask('light') };
      },
      [site.url, HOME],
    );
    expect(heard).toEqual({ fromHome: true, fromSite: false });
  });
});

test('a page whose process dies comes back', async ({ folder, keep }) => {
  const { page, electron } = await keep(openApp(folder));
  await expect(page.getByText('Looking for boards')).toBeVisible();
  // Playwright has no hold on a page after its crash.
  await electron!.evaluate(async ({ webContents }) => {
    const [contents] = webContents.getAllWebContents();
    const loaded = new Promise((resolve) => contents.once('did-finish-load', resolve));
    process.kill(contents.getOSProcessId(), 'SIGKILL');
    await loaded;
  });
  const shown = () =>
    electron!.evaluate(({ webContents }) =>
      webContents.getAllWebContents()[0].executeJavaScript('document.body.innerText'),
    );
  await expect.poll(shown).toContain('Looking for boards');
});
