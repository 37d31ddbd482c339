import Sqlite from 'better-sqlite3';
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PLACE_PREFERENCE, storeKey } from '../secrets/data-key.ts';
import { SecretStore } from '../secrets/secret-store.ts';
import { DATABASE_FILE, SPARE_FILE } from '../store/database-files.ts';
import { withConnection } from '../store/own-connection.ts';
import { preferenceQueries } from '../store/preference-queries.ts';
import { migrate } from '../store/migrations.ts';
import { Spare } from '../store/spare.ts';
import { deleteSetAside } from './set-aside.ts';

const keychain = vi.hoisted(() => ({ keys: new Map(), isLocked: false }));
vi.mock('@napi-rs/keyring', () => ({
  AsyncEntry: function (_service, account) {
    const use = async (work) => (keychain.isLocked ? Promise.reject(new Error('it is locked')) : work());
    return {
      setPassword: (key) => use(() => keychain.keys.set(account, key)),
      getPassword: () => use(() => keychain.keys.get(account) ?? null),
      deletePassword: () => use(() => keychain.keys.delete(account)),
    };
  },
}));

function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'mimifleet-keys-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

const withPreferences = (folder, use) =>
  withConnection(join(folder, DATABASE_FILE), (db) => use(preferenceQueries(db)));

async function fill(folder: string, place: object) {
  mkdirSync(folder, { recursive: true });
  const db = new Sqlite(join(folder, DATABASE_FILE));
  db.transaction(migrate)(db);
  preferenceQueries(db).set(PLACE_PREFERENCE, JSON.stringify(place));
  await new Spare(db, folder).update();
  db.close();
}

/** A data folder after a restore: the copy `former` has the key from before. */
async function restored() {
  const folder = newFolder();
  const [former, present] = [
    await storeKey(folder, Buffer.alloc(32, 1), true),
    await storeKey(folder, Buffer.alloc(32, 2), true),
  ];
  await fill(folder, present);
  await fill(join(folder, 'set-aside/former'), former);
  return { folder, former, present };
}

/** As an engine does on its first use of the key. */
function unlock(folder: string) {
  const preferences = {
    get: async (key) => withPreferences(folder, ({ get }) => get(key)),
    set: async (key, value) => withPreferences(folder, ({ set }) => set(key, value)),
  };
  return new SecretStore({ preferences }, folder, true).unlock();
}

const has = ({ account }) => keychain.keys.has(account);

test('a key leaves the keychain with the last copy that needs it, and that of the data in use never', async () => {
  const { folder, former, present } = await restored();
  await fill(join(folder, 'set-aside/repaired'), present);
  await fill(join(folder, 'set-aside/damaged'), former);
  writeFileSync(join(folder, 'set-aside/damaged', DATABASE_FILE), 'no database');
  for (const name of ['former', 'repaired']) await deleteSetAside(folder, name, true);
  expect([former, present].map(has)).toEqual([true, true]);
  await deleteSetAside(folder, 'damaged', true);
  expect([former, present].map(has)).toEqual([false, true]);
});

test('a key stays while it cannot be told which one the data in use needs', async () => {
  const { folder, former } = await restored();
  for (const name of [DATABASE_FILE, SPARE_FILE]) writeFileSync(join(folder, name), 'damaged');
  await deleteSetAside(folder, 'former', true);
  expect(has(former)).toBe(true);
});

test('a locked keychain refuses the deletion, so that it can be done whole later', async () => {
  const { folder, former } = await restored();
  keychain.isLocked = true;
  await expect(deleteSetAside(folder, 'former', true)).rejects.toMatchObject({ code: 'keychain' });
  keychain.isLocked = false;
  expect(existsSync(join(folder, 'set-aside/former'))).toBe(true);
  await deleteSetAside(folder, 'former', true);
  expect(has(former)).toBe(false);
});

test('a data folder and a copy of it do not remove each other’s key', async () => {
  const [original, copy] = [newFolder(), newFolder()];
  const place = await storeKey(original, Buffer.alloc(32, 1), true);
  await fill(original, place);
  const restoreAndDelete = async (folder) => {
    const former = join(folder, 'set-aside/former');
    mkdirSync(former, { recursive: true });
    for (const name of [DATABASE_FILE, SPARE_FILE]) renameSync(join(folder, name), join(former, name));
    await fill(folder, { kind: 'file' });
    await deleteSetAside(folder, 'former', true);
  };
  cpSync(original, copy, { recursive: true });
  await restoreAndDelete(copy);
  expect(has(place)).toBe(true);

  cpSync(original, copy, { recursive: true });
  await unlock(copy);
  await restoreAndDelete(original);
  expect(has(place)).toBe(false);
  await unlock(copy);
});

test('a key whose place names no folder still opens, and stays', async () => {
  const { folder, former } = await restored();
  const copy = join(folder, 'set-aside/former');
  await fill(copy, { ...former, folder: undefined });
  await unlock(copy);
  await deleteSetAside(folder, 'former', true);
  expect(has(former)).toBe(true);
});
