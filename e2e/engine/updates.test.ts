import { expect, test } from 'vitest';
import { buildAppImage } from '../../app/formats/app-image.ts';
import { buildVirtualImage } from '../../app/simulator/virtual-image.ts';
import { base64, startApp, startPaired, type TestApp } from '../support/engine.ts';

const addImage = async (app: TestApp, options: Parameters<typeof buildVirtualImage>[0]) =>
  (await app.call('updates.addImage', { data: base64(await buildVirtualImage(options)) })).sha256;

test('an update sends only what differs, keeps the outputs, and is skipped when repeated', async () => {
  const { app, board, boardId } = await startPaired({ light: false, version: '1.0.0' });
  await app.call('gpio.set', { boardId, pin: 5, level: 1 });
  const sha256 = await addImage(app, { version: '1.1.0' });

  const record = await app.call('updates.run', { boardId, sha256 });
  expect(record).toMatchObject({ result: 'updated', fromVersion: '1.0.0', toVersion: '1.1.0' });
  expect(record.sentBytes).toBeLessThan(3 * 4096);
  expect(await app.board(boardId)).toMatchObject({
    version: '1.1.0',
    imageSha256: sha256,
    problem: null,
    update: null,
  });
  expect(await app.call('gpio.list', { boardId })).toContainEqual(
    expect.objectContaining({ pin: 5, level: 1 }),
  );
  expect(await app.call('updates.run', { boardId, sha256 })).toMatchObject({ result: 'skipped' });

  await app.stop();
  await board.reset();
  const again = await app.restart();
  await again.untilStatus(boardId, 'online');
  expect((await again.board(boardId))?.version).toBe('1.1.0');
  expect(await again.call('updates.history', { boardId })).toMatchObject([{ result: 'skipped' }, record]);
});

test('an image that crashes is reported as rolled back, with the reason', async () => {
  const { app, boardId } = await startPaired({ version: '1.0.0' });
  const sha256 = await addImage(app, { version: '2.0.0', fault: 'crash-on-boot' });
  const record = await app.call('updates.run', { boardId, sha256 });
  expect(record).toMatchObject({ result: 'rolled-back', reason: expect.stringContaining('made to crash') });
  expect(await app.board(boardId)).toMatchObject({ status: 'online', version: '1.0.0' });
});

test('an app that was closed during the trial confirms the image when it opens', async () => {
  const { app, board, boardId } = await startPaired({ version: '1.0.0' });
  const sha256 = await addImage(app, { version: '1.1.0' });
  const rebooted = board.nextBoot();
  void app.call('updates.run', { boardId, sha256 }).catch(() => 'The app is closed first.');
  await rebooted;
  board.freezeLink();
  await app.stop();
  board.unfreezeLink();

  const again = await app.restart();
  await expect.poll(() => again.call('updates.history', { boardId })).toMatchObject([{ result: 'updated' }]);
  expect(await again.board(boardId)).toMatchObject({ version: '1.1.0', problem: null });
});

const ours = await buildVirtualImage({ version: '3.0.0' });
const padding = [{ loadAddress: 0x42000020, data: new Uint8Array(0x200000) }];

test.for([
  ['damaged', Buffer.from(ours).fill(0x55, 300_000, 300_004)],
  ['damaged', ours.subarray(0, 500_000)],
  ['too large', buildAppImage({ project: 'mimiclaw-fleet', version: '1', segments: padding })],
  ['another chip', buildAppImage({ project: 'mimiclaw-fleet', version: '1', chipId: 5 })],
  ['stock MimiClaw', buildAppImage({ project: 'mimiclaw', version: '1' })],
  ['"blink"', buildAppImage({ project: 'blink', version: '1' })],
  ['not an ESP32 app image', Buffer.from('<html>404</html>')],
] as const)('an image is refused as %s, and so can reach no board', async ([reason, image]) => {
  const app = await startApp();
  const refusal = { code: 'bad-image', message: expect.stringContaining(reason) };
  await expect(app.call('updates.addImage', { data: base64(image) })).rejects.toMatchObject(refusal);
  expect(await app.call('updates.library', {})).toEqual([]);
});
