import { inBackground } from '../background.ts';
import type { Client } from '../calls/clients.ts';
import type { Feature, Services } from '../feature.ts';
import { oneAtATime } from '../one-at-a-time.ts';

const PROGRESS_MS = 1000;

/** Indexes what any writer has left waiting, and answers a search once all that is stored can be found. */
export function startSearch({ store, storage }: Services): Feature<'search.query' | 'search.context'> {
  const catchUp = oneAtATime(async () => {
    while (await store.search.indexSome());
  });
  const catchUpMeanwhile = (): void => inBackground('Indexing for search', catchUp());
  // What the last engine left would otherwise keep the first search waiting.
  catchUpMeanwhile();
  storage.on('backlog', catchUpMeanwhile);
  storage.on('change', (fault) => fault ?? catchUpMeanwhile());

  async function awaitIndex(client: Client): Promise<void> {
    const tellIfWaiting = async (): Promise<boolean> => {
      const waiting = await store.search.waiting();
      if (waiting > 0) client.emit('search.indexing', { waiting });
      return waiting > 0;
    };
    if (!(await tellIfWaiting())) return;
    const telling = setInterval(() => inBackground('Counting what waits', tellIfWaiting()), PROGRESS_MS);
    await catchUp().finally(() => clearInterval(telling));
  }

  return {
    handlers: {
      'search.query': async (query, client) => {
        await awaitIndex(client);
        return store.search.query(query);
      },
      'search.context': ({ messageId }) => store.chat.around(messageId),
    },
  };
}
