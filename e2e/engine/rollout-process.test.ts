import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectToEngine } from '../../app/engine/process/connect.ts';
import { addImage, startPairedFleet } from '../support/rollout.ts';

test('an engine outlives its last client for a working rollout, but not for a queued board', async () => {
  const { app, boards, boardIds } = await startPairedFleet(2);
  const sha256 = await addImage(app, { version: '1.1.0' });
  await app.stop();
  boards[1].cutPower();

  const client = await connectToEngine({ dataFolder: app.dataFolder, interfaceAddress: '127.0.0.1' });
  await client.call('fleet.select', {
    selector: boardIds[0],
    scope: 'adopted',
    until: 'online',
    waitMs: 20_000,
  });
  await client.call('rollouts.start', { sha256, boardIds, watchSeconds: 0.3 });
  client.close();
  await expect.poll(() => existsSync(join(app.dataFolder, 'engine.address'))).toBe(false);
  expect(boards[0].logs().map(({ text }) => text)).toContainEqual(expect.stringContaining('confirmed by'));
});
