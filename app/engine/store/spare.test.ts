import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { blankRecord } from '../fleet/record.ts';
import { repairDatabase } from '../repair/repair.ts';
import { DATABASE_FILE, SPARE_FILE } from './database-files.ts';
import { openStore, type Store } from './store.ts';

const ID = '3c8427c0a1f4';
const paired = (credential: string) => ({ ...blankRecord(ID), sealedCredential: Buffer.from(credential) });

/** A data folder in which the board is paired, and a copy of it as it is now. */
async function startPaired() {
  const root = mkdtempSync(join(tmpdir(), 'mimifleet-spare-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const [folder, earlier] = [mkdtempSync(join(root, 'data')), join(root, 'earlier')];
  async function run<Result>(work: (store: Store) => Promise<Result>) {
    const { store, close } = await openStore(folder);
    return work(store).finally(close);
  }
  await run(({ boards, preferences }) =>
    Promise.all([boards.save([paired('first')]), preferences.set('retention', 'a week')]),
  );
  cpSync(folder, earlier, { recursive: true });
  return {
    folder,
    run,
    spare: () => readFileSync(join(folder, SPARE_FILE), 'utf8'),
    setBack: (name: string) => cpSync(join(earlier, name), join(folder, name)),
    pairings: async () =>
      (await run(({ boards }) => boards.all())).map(({ id, sealedCredential: sealed }) => [
        id,
        sealed && Buffer.from(sealed).toString(),
      ]),
  };
}

test('an erased board has left the spare when that is answered, and an older spare does not bring it back', async () => {
  const { run, spare, setBack, pairings } = await startPaired();
  expect(spare()).toContain(ID);
  expect(await run(({ boards }) => boards.remove(ID).then(spare))).not.toContain(ID);
  setBack(SPARE_FILE);
  expect(await pairings()).toEqual([]);
});

test('a database that has lost its latest commits learns of a pairing that was renewed or forgotten since', async () => {
  const { run, setBack, pairings } = await startPaired();
  await run(({ boards }) => boards.save([paired('second')]));
  setBack(DATABASE_FILE);
  expect(await pairings()).toEqual([[ID, 'second']]);
  await run(({ boards }) => boards.save([{ ...blankRecord(ID), archivedAt: 1 }]));
  setBack(DATABASE_FILE);
  expect(await pairings()).toEqual([[ID, null]]);
});

test('a database that has lost its latest commits does not go back to an earlier preference', async () => {
  const { run, setBack } = await startPaired();
  await run(({ preferences }) => preferences.set('retention', 'a year'));
  setBack(DATABASE_FILE);
  expect(await run(({ preferences }) => preferences.get('retention'))).toBe('a year');
});

test('a damaged entry of the spare invents no board, and costs neither the others nor the repair', async () => {
  const { folder, run, spare, pairings } = await startPaired();
  await run(({ boards }) => boards.save(['badid', 'badfield'].map(blankRecord)));
  const damaged = spare()
    .replace('"badid"', '"invented"')
    .replace(/("badfield".*?sealedCredentia)l/, '$1m')
    .replace('"preferences":[', '"preferences":[null,["torn"],');
  writeFileSync(join(folder, SPARE_FILE), damaged);
  writeFileSync(join(folder, DATABASE_FILE), '');
  expect(await repairDatabase(folder)).toMatchObject({ wasDamaged: true, pairings: 1 });
  expect(await pairings()).toEqual([[ID, 'first']]);
});
