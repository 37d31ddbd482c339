import type { MemoryResults } from '../../api/memory.ts';
import { inBackground } from '../background.ts';
import type { Feature, Services } from '../feature.ts';
import { oneAtATime } from '../one-at-a-time.ts';
import { scheduleHandlers } from '../schedule/schedule.ts';
import { Editor } from './editor.ts';
import { Eraser } from './erase.ts';
import { fileHandlers } from './files.ts';
import { skillHandlers } from './skills.ts';
import { Syncer } from './syncer.ts';
import { wholeBoardHandlers } from './whole-board.ts';

export interface Memory extends Feature<keyof MemoryResults> {
  editor: Editor;
  eraser: Eraser;
}

/** Keeps every version of every board's files, and all that is built on them. */
export function startMemory(services: Services): Memory {
  const { store, fleet } = services;
  const catchUpIndex = oneAtATime(async () => {
    while (await store.search.indexSome());
  });
  const indexMeanwhile = (): void => inBackground('Indexing for search', catchUpIndex());
  // What the last engine left would otherwise keep the first search waiting.
  indexMeanwhile();
  const syncer = new Syncer(services, indexMeanwhile);
  const editor = new Editor(services, syncer);
  const eraser = new Eraser(services);
  return {
    editor,
    eraser,
    handlers: {
      ...fileHandlers(services, syncer, editor),
      ...wholeBoardHandlers(services, syncer, editor),
      ...skillHandlers(services),
      ...scheduleHandlers(services, editor),
      'memory.erase': async ({ boardId }) => {
        await eraser.erase(fleet.get(boardId));
        return null;
      },
      'search.query': async (query) => {
        await catchUpIndex();
        return store.search.query(query);
      },
      'search.context': ({ messageId }) => store.chat.around(messageId),
    },
  };
}
