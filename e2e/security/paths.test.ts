import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startApp } from '../support/engine.ts';
import { tempFolder } from '../support/temp-folder.ts';

test('a plain file that is given as a port is neither read nor written', async () => {
  const app = await startApp();
  const port = join(tempFolder(), 'notes.txt');
  writeFileSync(port, 'private words\n');
  for (const method of ['usb.adopt', 'flash.backup'] as const) {
    const { message } = await app.call(method, { port }).catch((error) => error);
    expect(message, method).toContain(port);
    expect(message, method).not.toContain('private');
  }
  expect(readFileSync(port, 'utf8')).toBe('private words\n');
});
