import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connectToEngine } from '../../app/engine/process/connect.ts';
import { readAddress } from '../../app/engine/process/engine-address.ts';
import { findElectron, hasDisplay } from '../../scripts/electron-runtime.ts';
import { tempFolder } from '../support/temp-folder.ts';

test('the app ends when told to, though its engine has another client, and the engine clears up', async () => {
  expect(findElectron(), "This needs Electron's runtime.").not.toBeNull();
  expect(hasDisplay(), 'This needs a display.').toBe(true);
  const dataFolder = tempFolder();
  const script = join(import.meta.dirname, '../../scripts/start.ts');
  const app = spawn(process.execPath, [script, '--data', dataFolder, '--interface', '127.0.0.1'], {
    stdio: 'ignore',
  });
  onTestFinished(() => void app.kill());
  await expect.poll(() => readAddress(dataFolder), { timeout: 30_000 }).not.toBeNull();
  const client = await connectToEngine({ dataFolder, interfaceAddress: '127.0.0.1' });
  onTestFinished(() => client.close());

  app.kill();
  expect(await once(app, 'exit')).toEqual([0, null]);
  expect(readAddress(dataFolder)).toBeNull();
});
