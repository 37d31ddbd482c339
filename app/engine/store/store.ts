import { createBirpc } from 'birpc';
import { extname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { type Answer, unwrap } from '../../api/channel.ts';
import { FleetError } from '../../api/errors.ts';
import type { Queries } from './queries.ts';

export const DATABASE_FILE = 'fleet.db';

export interface StoreWorker {
  open(): Answer;
  run(group: string, name: string, args: unknown[]): Answer;
  close(): Answer;
}

type Remote<Group> = {
  [Name in keyof Group]: Group[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Result>
    : never;
};

/** The queries, as calls to the worker. They run in the order in which they were made. */
export type Store = { [Group in keyof Queries]: Remote<Queries[Group]> };

export async function openStore(dataFolder: string): Promise<{ store: Store; close: () => Promise<void> }> {
  const worker = new Worker(new URL(`store-worker${extname(import.meta.url)}`, import.meta.url), {
    workerData: join(dataFolder, DATABASE_FILE),
  });
  const rpc = createBirpc<StoreWorker, object, false>(
    {},
    {
      post: (message) => worker.postMessage(message),
      on: (listener) => worker.on('message', listener),
      proxify: false,
      timeout: -1,
    },
  );
  let closedBy = new FleetError('engine-gone', 'The engine is stopping.');
  worker.on('error', (error: Error) => {
    closedBy = new FleetError('data-folder', `The database stopped: ${error.message}`);
    rpc.$close(closedBy);
  });

  try {
    unwrap(await rpc.$call('open'));
  } catch (error) {
    await worker.terminate();
    throw error;
  }

  const run = async (group: string, name: string, args: unknown[]): Promise<unknown> => {
    if (rpc.$closed) throw closedBy;
    return unwrap(await rpc.$call('run', group, name, args));
  };
  const store = byName((group) =>
    byName(
      (name) =>
        (...args: unknown[]) =>
          run(group, name, args),
    ),
  ) as Store;
  const close = async (): Promise<void> => {
    const closed = rpc.$call('close');
    await closed.finally(() => {
      rpc.$close(closedBy);
      return worker.terminate();
    });
  };
  return { store, close };
}

function byName(make: (name: string) => unknown): object {
  return new Proxy({}, { get: (_, name: string) => make(name) });
}
