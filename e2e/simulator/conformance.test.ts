import { expect, onTestFinished, test } from 'vitest';
import { openConsole } from '../support/board-console.ts';
import { type BoardOptions, startBoard } from '../support/board.ts';
import { startConformancePeer } from '../support/conformance-peer.ts';
import { bundleConformanceSuite, runConformance } from '../support/conformance.ts';

const bundle = await bundleConformanceSuite();

async function runOn(options: BoardOptions) {
  const peer = await startConformancePeer();
  onTestFinished(() => peer.close());
  const board = await startBoard({
    ...options,
    bundle,
    trustedCa: peer.ca,
    files: { 'memory/MEMORY.md': 'mine' },
  });
  const { socket } = await openConsole(board);
  const permissions = { pin: 4, spareSlot: true, cappedHeap: !options.light, seesRejections: options.light };
  const results = await runConformance(socket, peer, { ...permissions, trustsPeer: true, servers: board });
  expect(results.length).toBeGreaterThan(50);
  expect(board.files.list()).toEqual([{ path: 'memory/MEMORY.md', size: 4 }]);
  return results.filter(({ outcome }) => outcome !== 'passed');
}

test('the virtual board passes all but the three cases of unhandled rejections', async () => {
  const skipped = { outcome: 'skipped', detail: 'needs seesRejections' };
  expect(await runOn({})).toMatchObject([skipped, skipped, skipped]);
});

test('the light board passes all but the two cases of a capped heap', async () => {
  const skipped = { outcome: 'skipped', detail: 'needs cappedHeap' };
  expect(await runOn({ light: true })).toMatchObject([skipped, skipped]);
});

test('a host that opens a connection per request fails the cases of keep-alive', async () => {
  const failed = (await runOn({ light: true, connectionPerRequest: true })).filter(
    ({ outcome }) => outcome === 'failed',
  );
  expect(failed.map(({ name }) => name)).toEqual([
    'a connection is kept alive',
    'a TLS connection is kept alive',
    'both kinds of proxy tunnel plain HTTP, and resolve the name',
    'TLS runs inside a tunnel',
  ]);
});
