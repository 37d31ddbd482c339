import { createBirpc } from 'birpc';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { type Answer, unwrap } from '../../api/channel.ts';
import { FleetError } from '../../api/errors.ts';
import type { Queries } from './queries.ts';
import { Storage } from './storage.ts';

export type StoreAnswer = Answer & {
  /** The error is the storage's, and no write will be taken before `resume`. */
  isFault?: true;
  /** More text now waits for the search index. */
  hasBacklog?: true;
};

export interface StoreWorker {
  open(): Answer;
  run(group: string, name: string, args: unknown[]): Promise<StoreAnswer>;
  resume(): Promise<void>;
  close(): Promise<Answer>;
}

type Remote<Group> = {
  [Name in keyof Group]: Group[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Result>
    : never;
};

/** The queries, as calls to the worker. They run in the order in which they were made. */
export type Store = { [Group in keyof Queries]: Remote<Queries[Group]> };

export async function openStore(
  dataFolder: string,
): Promise<{ store: Store; storage: Storage; close: () => Promise<void> }> {
  const worker = new Worker(new URL(`store-worker${extname(import.meta.url)}`, import.meta.url), {
    workerData: dataFolder,
    // Under a steady stream of rows V8 doubles this again and again, though little in it lives.
    resourceLimits: { maxYoungGenerationSizeMb: 24 },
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

  const storage = new Storage(dataFolder, () => rpc.$call('resume'));
  const run = async (group: string, name: string, args: unknown[]): Promise<unknown> => {
    if (rpc.$closed) throw closedBy;
    const answer = await rpc.$call('run', group, name, args);
    if (answer.isFault && 'error' in answer) storage.fail(answer.error);
    if (answer.hasBacklog) storage.emit('backlog');
    return unwrap(answer);
  };
  const store = byName((group) =>
    byName(
      (name) =>
        (...args: unknown[]) =>
          run(group, name, args),
    ),
  ) as Store;
  const close = async (): Promise<void> => {
    storage.stop();
    const closed = rpc.$call('close');
    await closed.finally(() => {
      rpc.$close(closedBy);
      return worker.terminate();
    });
  };
  return { store, storage, close };
}

function byName(make: (name: string) => unknown): object {
  return new Proxy({}, { get: (_, name: string) => make(name) });
}
