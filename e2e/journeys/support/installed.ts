import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { chromium, expect } from '@playwright/test';

/** The executable of an installed app, for the journeys to open in place of the checkout. */
export const INSTALLED_APP = process.env.MIMIFLEET_TEST_APP;

export function startInstalled(env: NodeJS.ProcessEnv, ...args: string[]) {
  // Chromium does not start as root with its sandbox on.
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  return spawn(INSTALLED_APP!, [...asRoot, '--lang=en-US', ...args], {
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
}

/** Its fuses shut out Playwright's Electron driver, so only its page is driven, as a browser's is. */
export async function openInstalled(env: NodeJS.ProcessEnv, ...args: string[]) {
  const child = startInstalled(env, '--remote-debugging-port=0', ...args);
  const exited = once(child, 'exit');
  const stderr: string[] = [];
  createInterface(child.stderr).on('line', (line) => stderr.push(line));
  const listening = /DevTools listening on (\S+)/;
  await expect.poll(() => stderr.join('\n'), { intervals: [25] }).toMatch(listening);
  const browser = await chromium.connectOverCDP(listening.exec(stderr.join('\n'))![1]);
  const [context] = browser.contexts();
  const page = context.pages()[0] ?? (await context.waitForEvent('page'));
  return {
    page,
    async close() {
      await page.close();
      expect(await exited, stderr.join('\n')).toEqual([0, null]);
    },
  };
}
