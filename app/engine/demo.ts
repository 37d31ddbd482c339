import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { FleetClient } from '../api/client.ts';
import { startEngine } from './engine.ts';
import { connectLocally } from './calls/local-client.ts';

/** The engine never starts the simulator itself: whoever may passes this in. */
export type StartDemoFleet = () => Promise<{
  addresses: string[];
  names: string[];
  image: Uint8Array;
  close(): Promise<void>;
}>;

export interface Demo {
  client: FleetClient;
  close(): Promise<void>;
}

/** An engine of its own, with no mDNS and a data folder that is thrown away, paired with the demo's boards. */
export async function openDemo(startDemoFleet: StartDemoFleet): Promise<Demo> {
  await using undo = new AsyncDisposableStack();
  const dataFolder = await mkdtemp(join(tmpdir(), 'mimifleet-demo-'));
  undo.defer(() => rm(dataFolder, { recursive: true, force: true }));
  const boards = await startDemoFleet();
  undo.defer(() => boards.close());
  const engine = await startEngine({ dataFolder, interfaces: [], demo: true });
  const client = connectLocally(engine);
  undo.defer(() => engine.stop());
  undo.defer(() => client.close());

  const adoptions = boards.addresses.map(async (address, index) => {
    const { id: boardId, name } = await client.call('fleet.addAddress', { address });
    await client.call('fleet.adopt', { boardId });
    await client.call('fleet.rename', { boardId, name: boards.names[index] ?? name });
  });
  await Promise.all(adoptions);
  await client.call('updates.addImage', { data: Buffer.from(boards.image).toString('base64') });
  const kept = undo.move();
  return { client, close: () => kept.disposeAsync() };
}
