import { expect, onTestFinished } from 'vitest';
import type { FleetClient } from '../../app/api/client.ts';
import type { Board, BoardStatus } from '../../app/api/records.ts';
import { type EngineOptions, startEngine } from '../../app/engine/engine.ts';
import { connectLocally } from '../../app/engine/calls/local-client.ts';
import { type BoardOptions, startBoard, type TestBoard } from './board.ts';
import { tempFolder } from './temp-folder.ts';

export interface TestApp extends FleetClient {
  dataFolder: string;
  stop(): Promise<void>;
  /** Stops this engine, and starts another on its data. */
  restart(): Promise<TestApp>;
  adopt(board: { host: string; port: number }): Promise<Board>;
  board(id: string): Promise<Board | undefined>;
  untilStatus(id: string, status: BoardStatus): Promise<void>;
}

/** An engine in this process, with no mDNS unless `interfaces` names loopback. It stops when the test ends. */
export async function startApp(options: Partial<EngineOptions> = {}): Promise<TestApp> {
  const { dataFolder = tempFolder() } = options;
  const engine = await startEngine({ interfaces: [], ...options, dataFolder });
  const client = connectLocally(engine);
  let stopped: Promise<void> | undefined;
  const app: TestApp = {
    ...client,
    dataFolder,
    stop() {
      client.close();
      return (stopped ??= engine.stop());
    },
    restart: () => app.stop().then(() => startApp({ ...options, dataFolder })),
    async adopt({ host, port }) {
      const { id } = await client.call('fleet.addAddress', { address: `${host}:${port}` });
      return client.call('fleet.adopt', { boardId: id });
    },
    board: async (id) => (await client.call('fleet.list', {})).find((board) => board.id === id),
    untilStatus: (id, status) => expect.poll(async () => (await app.board(id))?.status).toBe(status),
  };
  onTestFinished(() => app.stop());
  return app;
}

/** An engine with one light board, paired and online. */
export async function startPaired(
  options: BoardOptions = {},
  engineOptions: Partial<EngineOptions> = {},
): Promise<{ app: TestApp; board: TestBoard; boardId: string }> {
  const [board, app] = await Promise.all([startBoard({ light: true, ...options }), startApp(engineOptions)]);
  await app.adopt(board);
  return { app, board, boardId: board.id };
}

export const base64 = (data: string | Uint8Array): string => Buffer.from(data).toString('base64');
