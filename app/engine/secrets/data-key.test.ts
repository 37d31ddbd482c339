import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createKey } from './data-key.ts';

const setPassword = vi.hoisted(() => vi.fn());
vi.mock('@napi-rs/keyring', () => ({
  AsyncEntry: class {
    setPassword = setPassword;
  },
}));

// The library's own words in each case.
test.for([
  ['Using X11 for dbus-daemon autolaunch was disabled at compile time', 'file'],
  ['Failed to connect to socket /run/user/1000/bus: No such file or directory', 'file'],
  ['The name org.freedesktop.secrets was not provided by any .service files', 'file'],
  ['Process org.freedesktop.secrets exited with status 1', 'refused'],
])('on Linux, "%s" leads to: %s', async ([words, expected]) => {
  const folder = mkdtempSync(join(tmpdir(), 'mimifleet-key-'));
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('linux');
  onTestFinished(() => {
    platform.mockRestore();
    rmSync(folder, { recursive: true });
  });
  const failure = new Error(`Platform failure: DBus error: ${words}`);
  setPassword.mockRejectedValue(Object.assign(failure, { code: 'PlatformFailure' }));
  const outcome = await createKey(folder, true).then(
    ({ kind }) => kind,
    () => 'refused',
  );
  expect(outcome).toBe(expected);
});
