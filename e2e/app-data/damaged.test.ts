import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { rescueEngine } from '../../app/engine/app-data/rescue.ts';
import { decideSwap, NEW } from '../../app/engine/app-data/swap.ts';
import { connectLocally } from '../../app/engine/calls/local-client.ts';
import { PASSPHRASE } from '../support/app-data.ts';
import { tempFolder } from '../support/temp-folder.ts';

function rescue(dataFolder: string) {
  const end = async (meanwhile) => void (await meanwhile?.());
  const client = connectLocally(rescueEngine(new Error('It did not start.'), { dataFolder, end }));
  onTestFinished(() => client.close());
  return client;
}

test('a look at an emptied database leaves its write-ahead log, and no backup is made of it', async () => {
  const dataFolder = tempFolder();
  writeFileSync(join(dataFolder, 'fleet.db'), '');
  writeFileSync(join(dataFolder, 'fleet.db-wal'), 'the latest changes');
  const client = rescue(dataFolder);

  expect(await client.call('data.holdings', {})).toBeNull();
  expect(await client.call('data.diagnostics', {})).toMatchObject({ database: { intact: false } });
  await expect(client.call('data.backup', { passphrase: PASSPHRASE })).rejects.toThrow('It did not start.');
  expect(readdirSync(dataFolder).sort()).toEqual(['fleet.db', 'fleet.db-wal']);
});

test('a repair first finishes a restore, so that it makes no database for that to set over the former', async () => {
  const dataFolder = tempFolder();
  const plan = join(dataFolder, 'plan');
  mkdirSync(join(plan, NEW), { recursive: true });
  writeFileSync(join(dataFolder, 'fleet.db'), 'former');
  const setAsideIn = await decideSwap('restore', dataFolder, plan, new AbortController().signal);

  await rescue(dataFolder).call('data.repair', {});
  expect(readFileSync(join(setAsideIn, 'fleet.db'), 'utf8')).toBe('former');
});
