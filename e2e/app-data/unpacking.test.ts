import { randomBytes } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { DRAFT } from '../../app/engine/disk.ts';
import { unpackBackup } from '../../app/engine/app-data/unpack-backup.ts';
import { LATEST_SCHEMA } from '../../app/engine/store/migrations.ts';
import firstSchema from '../../app/engine/store/migrations/1-boards.ts';
import { forgeBackup, lock, PASSPHRASE, restore } from '../support/app-data.ts';
import { startApp } from '../support/engine.ts';
import { tempFolder } from '../support/temp-folder.ts';

/** As the first release wrote it. */
function oldDatabase(sql = ''): Buffer {
  const db = new Sqlite().exec(`${firstSchema}; PRAGMA user_version = 1;
    INSERT INTO boards (id, name, tags, kind, virtual, port) VALUES ('020000000001', 'attic', '[]', 'stock', 1, 'null');
    ${sql}`);
  return db.serialize();
}

async function refusalOf(file: Uint8Array, passphrase = PASSPHRASE): Promise<string> {
  const outer = tempFolder();
  const archive = join(outer, 'archive');
  writeFileSync(archive, file);
  const job = { dataFolder: outer, scratch: outer, archive, passphrase, folder: join(outer, 'new') };
  const refusal = await unpackBackup({ ...job, useKeychain: false }, () => undefined).then(
    () => 'It was taken.',
    ({ code, message }) => `${code}: ${message}`,
  );
  expect(readdirSync(outer).filter((name) => name !== 'new')).toEqual(['archive']);
  return refusal;
}

test('an older schema is migrated, and only the interfaces that were switched off stay chosen', async () => {
  const app = await startApp();
  const choices = `INSERT INTO preferences VALUES ('discovery.interfaces', '[["tun0",true],["lo",false]]')`;
  const file = await forgeBackup({ 'fleet.db': oldDatabase(choices) });

  await expect(restore(app, file, 'not the passphrase')).rejects.toThrow('The passphrase is wrong');
  expect(
    readdirSync(app.dataFolder, { recursive: true }).filter(
      (name) => !name.startsWith('fleet.') && !name.endsWith(DRAFT),
    ),
  ).toEqual(['scratch']);

  await restore(app, file);
  const restored = await app.restart();
  expect(await restored.call('fleet.list', {})).toMatchObject([{ name: 'attic' }]);
  const db = new Sqlite(join(app.dataFolder, 'fleet.db'), { readonly: true });
  expect(db.pragma('user_version', { simple: true })).toBe(LATEST_SCHEMA);
  expect(db.prepare(`SELECT value FROM preferences WHERE key = 'discovery.interfaces'`).pluck().get()).toBe(
    '[["lo",false]]',
  );
  db.close();
});

test('a file that is cut short or altered anywhere is refused for that', async () => {
  const whole = await forgeBackup({ 'fleet.db': oldDatabase(), 'images/a.bin': randomBytes(200_000) });
  const payload = Buffer.from(whole).indexOf('\n', Buffer.from(whole).indexOf('\n--- ') + 1) + 17;
  const chunk = 64 * 1024 + 16;
  for (const length of [30, payload - 20, payload, payload + 9, payload + chunk, 100_000, whole.length - 1])
    expect(await refusalOf(whole.subarray(0, length)), `${length} bytes`).toMatch(/^invalid: .* cut short/);
  for (const at of [payload - 25, payload - 1, payload, 100_000, whole.length - 1])
    expect(await refusalOf(whole.with(at, whole[at] ^ 1)), `byte ${at}`).toMatch(/^invalid: .* was altered/);
  expect(await refusalOf(whole.with(payload, whole[payload] ^ 1))).not.toContain('cut short');
  expect(await refusalOf(Buffer.concat([whole, Buffer.from('\n')]))).toContain('its end was altered');
  expect(await refusalOf(whole)).toBe('It was taken.');
});

test("a path that is not one of the app's own is refused, and so is a link", async () => {
  const paths = [
    '../out',
    'images/../../out',
    'images\\..\\..\\out',
    join(tempFolder(), 'out'),
    'C:/out',
    'images/a:b',
  ];
  for (const path of [
    ...paths,
    'images/nul.bin',
    'images/..',
    'images',
    'engine.address',
    'window/Preferences',
  ])
    expect(await refusalOf(await forgeBackup({ 'fleet.db': oldDatabase(), [path]: 'x' })), path).toContain(
      `the path ${JSON.stringify(path)} leads outside`,
    );
  expect(await refusalOf(await forgeBackup({ 'images/link': '->../..' }))).toContain('is no plain file');
});

test('any other file is refused with its cause', async () => {
  const database = { 'fleet.db': oldDatabase() };
  const withKey = oldDatabase(`INSERT INTO preferences VALUES ('secrets.key', '{"kind":"file"}')`);
  const cases: [Uint8Array | Promise<Uint8Array>, string][] = [
    [oldDatabase(), 'not a Mimi Fleet backup'],
    [lock('A letter.'), 'not a Mimi Fleet backup'],
    [lock(gzipSync(Buffer.alloc(2048, 'no tar'))), 'not a Mimi Fleet backup'],
    [forgeBackup(database, { madeAt: 'today' }), 'not a Mimi Fleet backup'],
    [forgeBackup(database, { format: 2 }), 'newer Mimi Fleet'],
    [forgeBackup({ 'fleet.db': oldDatabase('PRAGMA user_version = 999') }), 'newer Mimi Fleet'],
    [forgeBackup({ 'fleet.db': Buffer.alloc(4096, 'x') }), 'database in the backup is damaged'],
    [forgeBackup({ 'fleet.db': oldDatabase('DROP TABLE preferences') }), 'database in the backup is damaged'],
    [forgeBackup({ 'fleet.db': withKey }), 'lacks the key'],
    [forgeBackup({ 'images/a.bin': 'x' }), 'does not hold the files'],
    [forgeBackup(database, { files: 2 }), 'does not hold the files'],
    [forgeBackup(database, { bytes: 100 }), 'does not hold the files'],
    [forgeBackup(database, { bytes: 2 ** 52 }), 'MB free'],
  ];
  for (const [file, cause] of cases) expect(await refusalOf(await file)).toContain(cause);
});
