import type { AsyncEntry } from '@napi-rs/keyring';
import { randomBytes, randomUUID } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FleetError, toErrorData } from '../../api/errors.ts';

/** Where the key is, which the database remembers so that a missing key is never taken for a first run. */
export type KeyPlace = { kind: 'keychain'; account: string } | { kind: 'file' };

const KEY_FILE = 'data.key';

export async function createKey(dataFolder: string, useKeychain: boolean): Promise<KeyPlace> {
  const key = randomBytes(32).toString('base64');
  if (useKeychain) {
    const account = randomUUID();
    try {
      await (await keychainEntry(account)).setPassword(key);
      return { kind: 'keychain', account };
    } catch (error) {
      if (!meansNoKeychain(error)) throw unreadable('The system keychain', error);
    }
  }
  await writeFile(join(dataFolder, KEY_FILE), key, { mode: 0o600, flush: true });
  return { kind: 'file' };
}

export async function readKey(dataFolder: string, place: KeyPlace): Promise<Buffer> {
  const path = join(dataFolder, KEY_FILE);
  try {
    const key =
      place.kind === 'file'
        ? await readFile(path, 'utf8')
        : await (await keychainEntry(place.account)).getPassword();
    if (key === null) throw new Error('it has no key for this data folder');
    return Buffer.from(key, 'base64');
  } catch (error) {
    throw unreadable(place.kind === 'file' ? path : 'The system keychain', error);
  }
}

async function keychainEntry(account: string): Promise<AsyncEntry> {
  const { AsyncEntry } = await import('@napi-rs/keyring');
  // Left to choose, the library may take the kernel's keyring, which a reboot empties.
  return new AsyncEntry('Mimi Fleet', account, { linux: { store: 'secret-service' } });
}

/** Only Linux can lack one: there is no session bus, or nothing on it provides the Secret Service. */
function meansNoKeychain(error: unknown): boolean {
  return process.platform === 'linux' && (error as { code?: string }).code === 'PlatformFailure';
}

function unreadable(place: string, error: unknown): FleetError {
  return new FleetError(
    'keychain',
    `${place} holds the key to your pairings, and cannot be used (${toErrorData(error).message}). ` +
      'Unlock or restore it; nothing was changed.',
  );
}
