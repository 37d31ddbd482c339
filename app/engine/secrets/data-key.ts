import type { AsyncEntry } from '@napi-rs/keyring';
import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FleetError, toErrorData } from '../../api/errors.ts';
import { replaceFile } from '../disk.ts';

/** Where the key is, which the database remembers so that a missing key is never taken for a first run. */
export type KeyPlace = { kind: 'keychain'; account: string } | { kind: 'file' };

export const PLACE_PREFERENCE = 'secrets.key';
export const KEY_FILE = 'data.key';
const KEY_BYTES = 32;
/** D-Bus's words for "there is no session bus" and "nothing on it is a Secret Service". */
const NO_KEYCHAIN =
  /autolaunch|Failed to connect to socket|Could not parse server address|was not provided by any/i;

export function mayUseKeychain(): boolean {
  return process.env['MIMIFLEET_KEYCHAIN'] !== 'off';
}

export function parsePlace(preference: string | undefined): KeyPlace | null {
  return JSON.parse(preference ?? 'null') as KeyPlace | null;
}

export function parseKey(text: string): Buffer {
  const key = Buffer.from(text, 'base64');
  if (key.length !== KEY_BYTES) throw new Error('the key is damaged');
  return key;
}

export async function createKey(dataFolder: string, useKeychain: boolean): Promise<KeyPlace> {
  // The database is new, but the backups beside it may need the key of the one before.
  if (existsSync(join(dataFolder, KEY_FILE))) return { kind: 'file' };
  return storeKey(dataFolder, randomBytes(KEY_BYTES), useKeychain);
}

/** In the keychain it gets an entry of its own, so no other data folder's key is replaced. */
export async function storeKey(dataFolder: string, bytes: Buffer, useKeychain: boolean): Promise<KeyPlace> {
  const key = bytes.toString('base64');
  if (useKeychain) {
    const account = randomUUID();
    try {
      await (await keychainEntry(account)).setPassword(key);
      return { kind: 'keychain', account };
    } catch (error) {
      if (!meansNoKeychain(error)) {
        throw new FleetError(
          'keychain',
          `The system keychain does not take the key to your pairings (${toErrorData(error).message}). ` +
            'Unlock it, or start the app with MIMIFLEET_KEYCHAIN=off to keep the key in a file.',
        );
      }
    }
  }
  await replaceFile(join(dataFolder, KEY_FILE), key);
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
    return parseKey(key);
  } catch (error) {
    throw unreadable(place.kind === 'file' ? path : 'The system keychain', error);
  }
}

async function keychainEntry(account: string): Promise<AsyncEntry> {
  const { AsyncEntry } = await import('@napi-rs/keyring');
  // Left to choose, the library may take the kernel's keyring, which a reboot empties.
  return new AsyncEntry('Mimi Fleet', account, { linux: { store: 'secret-service' } });
}

/** Only Linux can lack one. The library gives the same code for that as for a keychain that fails. */
function meansNoKeychain(error: unknown): boolean {
  return process.platform === 'linux' && NO_KEYCHAIN.test(toErrorData(error).message);
}

function unreadable(place: string, error: unknown): FleetError {
  return new FleetError(
    'keychain',
    `${place} holds the key to your pairings, and cannot be used (${toErrorData(error).message}). ` +
      'Unlock or restore it; nothing was changed.',
  );
}
