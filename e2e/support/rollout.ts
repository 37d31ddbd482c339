import { expect, onTestFinished } from 'vitest';
import type { FleetClient } from '../../app/api/client.ts';
import { followRollout } from '../../app/api/follow-rollout.ts';
import type { Params } from '../../app/api/methods.ts';
import type { RolloutDetail } from '../../app/api/rollouts.ts';
import { codeLikeFiller } from '../../app/simulator/filler.ts';
import { type FleetOptions, startVirtualFleet } from '../../app/simulator/fleet.ts';
import { buildVirtualImage, type VirtualImageOptions } from '../../app/simulator/virtual-image.ts';
import { base64, startApp } from './engine.ts';

/** Adds an image with little machine code, which is quick to write. Gives its digest. */
export async function addImage(app: FleetClient, options: VirtualImageOptions) {
  const image = await buildVirtualImage({ code: codeLikeFiller(20_000), ...options });
  return (await app.call('updates.addImage', { data: base64(image) })).sha256;
}

/** An engine with light boards on 1.0.0, paired and online. */
export async function startPairedFleet(count: number, options: FleetOptions = {}) {
  const [fleet, app] = await Promise.all([
    startVirtualFleet({ count, light: true, pairable: true, mdns: false, version: '1.0.0', ...options }),
    startApp({ interfaces: options.mdns ? ['127.0.0.1'] : [] }),
  ]);
  onTestFinished(() => fleet.close());
  await Promise.all(fleet.boards.map((board) => app.adopt(board)));
  return { app, boards: fleet.boards, boardIds: fleet.boards.map(({ id }) => id) };
}

export async function rollOut(app: FleetClient, params: Params<'rollouts.start'>) {
  return followRollout(app, (await app.call('rollouts.start', params)).id);
}

/** Each board's result, or its phase while it has none. */
export const standings = ({ boards }: RolloutDetail) => boards.map(({ result, phase }) => result ?? phase);

export const pollStandings = (app: FleetClient, id: number) =>
  expect.poll(async () => standings(await app.call('rollouts.get', { id })));
