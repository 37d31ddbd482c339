import type { FleetClient } from '../../../app/api/client.ts';
import { buildVirtualImage } from '../../../app/simulator/virtual-image.ts';
import { serveModel } from '../../stand-ins/model-server.ts';
import {
  type MeasuredEngine,
  scratchFolder,
  type Sim,
  startMeasuredEngine,
  startSim,
  until,
} from '../harness.ts';
import { adoptAll } from '../live-fleet.ts';
import { makeLivedInBoard } from './files.ts';
import { writePast } from './history.ts';

export const SIZES = [3, 1000];
const PROFILE = 'house';

export interface LivedInFleet {
  dataFolder: string;
  /** A flash dump of a board like the others. */
  dump: string;
  boards: Sim['boards'];
  engine: MeasuredEngine;
  /** Ends the boards. The engine is its caller's to stop. */
  close(): Promise<void>;
}

/** Light boards in a process of their own, each with a past in the data folder, all online and synced. */
export async function startLivedInFleet(count: number): Promise<LivedInFleet> {
  const dataFolder = scratchFolder();
  const model = await serveModel(({ userText }) => ({ text: userText }));
  const { dump, files } = await makeLivedInBoard();

  const sim = await startSim(count, '--light', '--pairable', '--from', dump);
  const boardIds = sim.boards.map(({ id }) => id);
  writePast(dataFolder, boardIds, files);
  const engine = await startMeasuredEngine(dataFolder);
  await adoptAll(engine.client, sim.boards);
  await settleIn(engine.client, boardIds, model.url);
  const close = async (): Promise<void> => {
    sim.stop();
    await model.close();
  };
  return { dataFolder, dump, boards: sim.boards, engine, close };
}

async function settleIn(client: FleetClient, boardIds: string[], modelUrl: string): Promise<void> {
  await until(async () => (await client.call('fleet.list', {})).every(({ status }) => status === 'online'));
  await Promise.all(boardIds.map((boardId) => client.call('files.sync', { boardId })));
  const settings = { 'llm.baseUrl': modelUrl, 'llm.model': 'stand-in', 'llm.apiKey': 'not-a-real-key' };
  await client.call('profiles.save', { name: PROFILE, settings });
  await client.call('profiles.apply', { name: PROFILE, boardIds });
  const image = await buildVirtualImage({ version: '2.0.0' });
  await client.call('updates.addImage', { data: image.toString('base64') });
}
