import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBoard } from '../support/board.ts';
import { tempFolder } from '../support/temp-folder.ts';
import { inDesktopSession } from './desktop-session.ts';

test("the key goes to GNOME's keyring, and a locked keyring is reported and loses nothing", async () => {
  const board = await startBoard({ light: true });
  const home = tempFolder();

  expect(await inDesktopSession(home, true, 'adopt', `${board.host}:${board.port}`)).toMatchObject([
    { id: board.id },
  ]);
  expect(await inDesktopSession(home, false, 'heap', board.id)).toMatchObject({
    error: { code: 'keychain' },
  });
  expect(await inDesktopSession(home, true, 'heap', board.id)).toMatchObject({
    totalFree: expect.any(Number),
  });
  expect(existsSync(join(home, 'data/data.key'))).toBe(false);
});
