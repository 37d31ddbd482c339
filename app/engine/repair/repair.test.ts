import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { listSetAside } from '../app-data/set-aside.ts';
import { finishSwaps } from '../app-data/swap.ts';
import { DATABASE_FILE, SPARE_FILE } from '../store/database-files.ts';
import { openStore } from '../store/store.ts';
import { repairDatabase } from './repair.ts';

const power = vi.hoisted(() => ({
  renamesLeft: Infinity,
  guard<Result>(rename: (from: string, to: string) => Result) {
    return (from: string, to: string) => {
      if (power.renamesLeft-- <= 0) throw new Error('The power is cut');
      return rename(from, to);
    };
  },
}));
vi.mock('node:fs', async (original) => {
  const real = await original<typeof import('node:fs')>();
  return { ...real, renameSync: power.guard(real.renameSync) };
});
vi.mock('node:fs/promises', async (original) => {
  const real = await original<typeof import('node:fs/promises')>();
  return { ...real, rename: power.guard(real.rename) };
});

test('a repair that is cut off at any rename has changed nothing, or is finished by the next start', async () => {
  const root = mkdtempSync(join(tmpdir(), 'mimifleet-repair-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const sound = mkdtempSync(join(root, 'sound'));
  await (await openStore(sound)).close();
  const damaged = readFileSync(join(sound, DATABASE_FILE)).fill(0xff, 0, 100);

  for (let renames = 0, isCutOff = true; isCutOff; renames++) {
    const folder = mkdtempSync(join(root, 'data'));
    cpSync(sound, folder, { recursive: true });
    writeFileSync(join(folder, DATABASE_FILE), damaged);
    writeFileSync(join(folder, 'data.key'), 'stays');
    power.renamesLeft = renames;
    const outcome = await repairDatabase(folder).then(() => 'done', String);
    isCutOff = outcome !== 'done';
    const isDecided = !isCutOff || outcome.includes('the next start tries again');
    power.renamesLeft = Infinity;
    await finishSwaps(folder);

    const copies = await listSetAside(folder);
    const holders = [folder, ...copies.map(({ path }) => path)];
    const isDamaged = holders.map((path) => readFileSync(join(path, DATABASE_FILE)).equals(damaged));
    expect(isDamaged, `after ${renames}`).toEqual(isDecided ? [false, true] : [true]);
    expect(readdirSync(folder)).toEqual(expect.arrayContaining(['data.key', SPARE_FILE]));
  }
});
