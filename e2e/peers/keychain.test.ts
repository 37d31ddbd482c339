import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { startBoard } from '../support/board.ts';
import { tempFolder } from '../support/temp-folder.ts';

test("the key goes to GNOME's keyring, and a locked keyring is reported and loses nothing", async () => {
  const board = await startBoard({ light: true });
  const home = tempFolder();
  const env = {
    ...{ PATH: process.env['PATH'], HOME: home, XDG_RUNTIME_DIR: home },
    ...{ NODE: process.execPath, CLI: join(import.meta.dirname, '../../bin/mimifleet.js') },
  };
  /** Runs one command in a desktop session of its own, whose keyring is unlocked or not. */
  const inSession = async (unlocked: boolean, command: string) => {
    const script = `
      printf password | gnome-keyring-daemon --foreground ${unlocked ? '--unlock' : ''} --components=secrets &
      until dbus-send --session --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.ListNames |
        grep -q org.freedesktop.secrets; do sleep 0.1; done
      "$NODE" "$CLI" --json --data data --interface 127.0.0.1 ${command} >printed
      while [ -e data/engine.address ]; do sleep 0.1; done
      kill $!`;
    await promisify(execFile)('dbus-run-session', ['bash', '-c', script], {
      cwd: home,
      env,
      timeout: 40_000,
    });
    return JSON.parse(readFileSync(join(home, 'printed'), 'utf8'));
  };

  expect(await inSession(true, `adopt ${board.host}:${board.port}`)).toMatchObject([{ id: board.id }]);
  expect(await inSession(false, `heap ${board.id}`)).toMatchObject({ error: { code: 'keychain' } });
  expect(await inSession(true, `heap ${board.id}`)).toMatchObject({ totalFree: expect.any(Number) });
  expect(existsSync(join(home, 'data/data.key'))).toBe(false);
});
