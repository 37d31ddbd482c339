import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { _electron, chromium, type ElectronApplication, type Page } from '@playwright/test';
import { commandLine, INSTALLED_COMMAND } from '../../support/command.ts';
import { INSTALLED_APP, openInstalled } from './installed.ts';
import { browserPath, electronPath } from './runtimes.ts';

const ROOT = join(import.meta.dirname, '../../..');

export interface OpenPage {
  page: Page;
  electron?: ElectronApplication;
  close(): Promise<void>;
}

export function environment(folder: string) {
  return {
    ...process.env,
    MIMIFLEET_DATA: join(folder, 'data'),
    MIMIFLEET_INTERFACE: '127.0.0.1',
    MIMIFLEET_KEYCHAIN: 'off',
  };
}

async function openElectron(main: string, env: Record<string, string>): Promise<OpenPage> {
  const electron = await _electron.launch({
    executablePath: electronPath!,
    args: [main],
    env,
    locale: 'en-US',
  });
  return { electron, page: await electron.firstWindow(), close: () => electron.close() };
}

export async function openBrowser(folder: string): Promise<OpenPage> {
  if (!browserPath) {
    const env = { ...process.env, PLAIN_WINDOW_PROFILE: join(folder, 'browser') };
    return openElectron(join(import.meta.dirname, 'plain-window.js'), env);
  }
  const browser = await chromium.launch({ executablePath: browserPath });
  return { page: await browser.newPage({ locale: 'en-US' }), close: () => browser.close() };
}

/** Runs `mimifleet serve`. */
export async function serve(folder: string, ...options: string[]) {
  const child = spawn(...commandLine(['--json', 'serve', ...options]), {
    env: environment(folder),
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exited = once(child, 'exit');
  const { value: line } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  const { url } = JSON.parse(line ?? '{}');
  if (!url) throw new Error(`serve did not start: ${line}`);
  return {
    url: url as string,
    async close() {
      child.kill();
      await exited;
    },
  };
}

/** The app as its user would open it on this machine: in Electron, or else served to a browser. */
export async function openApp(folder: string): Promise<OpenPage> {
  if (INSTALLED_APP) return openInstalled(environment(folder));
  if (electronPath && !INSTALLED_COMMAND) return openElectron(ROOT, environment(folder));
  const [server, browser] = await Promise.all([serve(folder), openBrowser(folder)]);
  await browser.page.goto(server.url);
  return { page: browser.page, close: () => browser.close().finally(server.close) };
}
