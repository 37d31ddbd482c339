import { describe, expect, test } from 'vitest';
import { buildVirtualImage } from '../../app/simulator/virtual-image.ts';
import { TRIAL_MS } from '../../firmware/protocol/constants.ts';
import { bootReport, crash, install, PROBE, resetBy, runOn, startProbe } from './probe.ts';

const next = await buildVirtualImage({ version: '2.0.0', bundle: `${PROBE} firmware.start = entry('new');` });
const sha256 = next.subarray(-32).toString('hex');

async function startTrial(light = true) {
  const board = await startProbe({ light });
  await install(board, next);
  return board;
}

describe.each([
  ['virtual', false, 'new'],
  ['light', true, 'normal'],
])('a %s board', (_kind, light, script) => {
  test(`boots an update on trial, runs the ${script} script, and keeps the image once confirmed`, async () => {
    const board = await startTrial(light);
    expect(await bootReport(board)).toMatchObject({ version: '2.0.0', imageSha256: sha256, onTrial: true });
    expect(board.logs()).toContainEqual(expect.objectContaining({ tag: 'probe', text: script }));
    await runOn(board, (host) => host.slots.confirm());
    await board.advance(2 * TRIAL_MS);
    await board.reset();
    expect(await bootReport(board)).toMatchObject({ version: '2.0.0', onTrial: false, rollback: null });
  });

  test('rolls back an image that crashes on boot, and says why', async () => {
    const board = await startProbe({ light });
    await install(
      board,
      await buildVirtualImage({ version: '2.0.0', bundle: PROBE, fault: 'crash-on-boot' }),
    );
    const rollback = { cause: 'crash', detail: 'Error: This image was made to crash on boot.' };
    expect(await bootReport(board)).toMatchObject({ version: '1.0.0', onTrial: false, rollback });
  });
});

test('a trial that nobody confirms ends after ten minutes, and not before', async () => {
  const board = await startTrial();
  await board.advance(TRIAL_MS - 60_000);
  expect((await bootReport(board)).onTrial).toBe(true);
  await board.advance(61_000);
  expect(await bootReport(board)).toMatchObject({
    version: '1.0.0',
    rollback: { sha256, cause: 'unconfirmed' },
  });
});

test('a power cut in a trial is recorded as such, until the next update begins', async () => {
  const board = await startTrial();
  await board.reset();
  await board.reset();
  expect(await bootReport(board)).toMatchObject({ version: '1.0.0', rollback: { sha256, cause: 'power' } });
  await runOn(board, (host) => host.slots.prepare());
  await board.reset();
  expect((await bootReport(board)).rollback).toBeNull();
});

test('the image to fall back on cannot be touched during a trial', async () => {
  const codes = await runOn(await startTrial(), ({ slots }) =>
    [slots.prepare, slots.activate, () => slots.erase(0, 4096), () => slots.write(0, new Uint8Array(4))].map(
      (call) => {
        try {
          return call();
        } catch (error) {
          return (error as { code: string }).code;
        }
      },
    ),
  );
  expect(codes).toEqual(['busy', 'busy', 'busy', 'busy']);
});

test('a confirmed image that crashes even in safe mode gives way to the one before', async () => {
  const board = await startTrial();
  await runOn(board, (host) => host.slots.confirm());
  for (let count = 0; count < 3; count++) await crash(board);
  expect((await bootReport(board)).version).toBe('2.0.0');
  await crash(board);
  expect(await bootReport(board)).toMatchObject({ version: '1.0.0', rollback: { sha256, cause: 'crash' } });
});

test('a planned restart in a trial blames nothing on the image', async () => {
  const board = await startTrial();
  await resetBy(board, (host) => host.system.restart());
  expect((await bootReport(board)).rollback?.cause).toBe('unconfirmed');
});
