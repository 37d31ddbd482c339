import type { FleetClient } from '../../../app/api/client.ts';
import { followRollout } from '../../../app/api/follow-rollout.ts';
import { type FleetOptions, startVirtualFleet } from '../../../app/simulator/fleet.ts';

export interface Timing {
  /** Seconds until the first board had compared, written and verified the image. */
  written: number;
  /** Seconds until every board had rebooted and been confirmed. */
  confirmed: number;
  /** To the first board. */
  sentBytes: number;
  /** The share of the time for which this process, which runs the boards, was on a core. */
  load: number;
}

export function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** Pairs new paced boards, rolls each image out to them in turn without a watch, and times each rollout. */
export async function runRollouts(
  client: FleetClient,
  images: Buffer[],
  options: FleetOptions,
  beforeEach: (index: number) => void = () => undefined,
): Promise<Timing[]> {
  const fleet = await startVirtualFleet({
    ...options,
    light: true,
    paced: true,
    pairable: true,
    mdns: false,
  });
  const boardIds = fleet.boards.map(({ id }) => id);
  await Promise.all(
    fleet.boards.map(async ({ id: boardId, host, port }) => {
      await client.call('fleet.addAddress', { address: `${host}:${port}` });
      await client.call('fleet.adopt', { boardId });
    }),
  );
  const timings: Timing[] = [];
  for (const image of images) {
    await Promise.all(boardIds.map((boardId) => client.call('files.sync', { boardId })));
    const { sha256 } = await client.call('updates.addImage', { data: image.toString('base64') });
    beforeEach(timings.length);
    const cpuBefore = cpuSeconds();
    const start = performance.now();
    const seconds = (): number => (performance.now() - start) / 1000;
    let written = Infinity;
    const { id } = await client.call('rollouts.start', { sha256, boardIds, watchSeconds: 0 });
    const { boards, counts, reason } = await followRollout(client, id, ({ boards: [first] }) => {
      if (first?.phase === 'rebooting') written = Math.min(written, seconds());
    });
    if (counts.updated !== boardIds.length) throw new Error(`${JSON.stringify(counts)} ${reason ?? ''}`);
    timings.push({
      written,
      confirmed: seconds(),
      sentBytes: boards[0]?.sentBytes ?? NaN,
      load: (cpuSeconds() - cpuBefore) / seconds(),
    });
  }
  await fleet.close();
  return timings;
}
