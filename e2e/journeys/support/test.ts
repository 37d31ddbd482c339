import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base, expect } from '@playwright/test';
import { openApp, type OpenPage } from './launch.ts';
import { browserPath, electronPath, NOTHING_CAN_RUN } from './runtimes.ts';

interface Closable {
  close(): Promise<void>;
}

interface Fixtures {
  /** Holds this journey's data folder and files. */
  folder: string;
  /** Closes what is started when the journey ends, unless the journey has closed it itself. */
  keep: <T extends Closable>(starting: Promise<T>) => Promise<T>;
  /** Opens the app on this journey's data. An exception or a policy violation in its page fails the journey. */
  launch: () => Promise<OpenPage>;
}

export const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async folder({}, use) {
    base.skip(!electronPath && !browserPath, NOTHING_CAN_RUN);
    const folder = await mkdtemp(join(tmpdir(), 'mimifleet-'));
    await use(folder);
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  },

  async keep({ folder: _outlivesAllThatIsKept }, use) {
    await using cleanups = new AsyncDisposableStack();
    await use(async (starting) => {
      const started = await starting;
      const close = started.close.bind(started);
      let closing: Promise<void> | undefined;
      started.close = () => (closing ??= close());
      cleanups.defer(started.close);
      return started;
    });
  },

  async launch({ folder, keep }, use) {
    const faults: string[] = [];
    await use(async () => {
      const app = await keep(openApp(folder));
      app.page.setDefaultTimeout(20_000);
      app.page.on('pageerror', (error) => faults.push(String(error)));
      app.page.on('console', (message) => {
        if (message.type() === 'error') faults.push(message.text());
      });
      return app;
    });
    expect(faults).toEqual([]);
  },
});

export { expect };
