import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { commandLine } from '../support/command.ts';

/** Runs one command on `home`/data in a desktop session of its own, whose keyring is unlocked or not. */
export async function inDesktopSession(home: string, unlocked: boolean, ...args: string[]) {
  const script = `
    printf password | gnome-keyring-daemon --foreground ${unlocked ? '--unlock' : ''} --components=secrets &
    until dbus-send --session --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.ListNames |
      grep -q org.freedesktop.secrets; do sleep 0.1; done
    "$0" "$@" >printed
    while [ -e data/engine.address ]; do sleep 0.1; done
    kill $!`;
  const command = commandLine(['--json', '--data=data', '--interface=127.0.0.1', ...args]).flat();
  await promisify(execFile)('dbus-run-session', ['bash', '-c', script, ...command], {
    cwd: home,
    env: { PATH: process.env['PATH'], HOME: home, XDG_RUNTIME_DIR: home },
    timeout: 40_000,
  });
  return JSON.parse(readFileSync(join(home, 'printed'), 'utf8'));
}
