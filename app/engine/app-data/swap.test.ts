import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { decideSwap, finishSwaps, NEW } from './swap.ts';

const power = vi.hoisted(() => ({ renamesLeft: Infinity }));
vi.mock('node:fs/promises', async (original) => {
  const real = await original<typeof import('node:fs/promises')>();
  const rename = (from: string, to: string) =>
    power.renamesLeft-- > 0 ? real.rename(from, to) : Promise.reject(new Error('The power is cut'));
  return { ...real, rename };
});

const BEFORE = { 'fleet.db': 'old', 'fleet.db-wal': 'old', 'data.key': 'old', 'backups/a/1.sealed': 'old' };
const RESTORED = { 'fleet.db': 'new', 'data.key': 'new', 'images/a.bin': 'new' };

function fill(folder: string, files: Record<string, string>) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

function contentOf(folder: string) {
  const names = readdirSync(folder, { recursive: true }).map((name) => name.replaceAll('\\', '/'));
  const files = names.filter(
    (name) => !name.startsWith('set-aside') && statSync(join(folder, name)).isFile(),
  );
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
}

test.each([0, 1, 2, 3, 4, 5, 6, 7])(
  'a restore that is cut off after %i renames is finished later',
  async (renames) => {
    const folder = mkdtempSync(join(tmpdir(), 'mimifleet-test-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    fill(folder, { ...BEFORE, 'engine.log': 'stays' });
    fill(join(folder, 'plan', NEW), RESTORED);
    const setAsideIn = await decideSwap(
      'restore',
      folder,
      join(folder, 'plan'),
      new AbortController().signal,
    );

    power.renamesLeft = renames;
    await expect(finishSwaps(folder)).rejects.toThrow('Nothing is lost');
    power.renamesLeft = Infinity;
    await finishSwaps(folder);
    expect(contentOf(folder)).toEqual({ ...RESTORED, 'engine.log': 'stays' });
    expect(contentOf(setAsideIn)).toEqual(BEFORE);
  },
);
