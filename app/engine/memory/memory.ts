import type { MemoryResults } from '../../api/memory.ts';
import type { Feature, Services } from '../feature.ts';
import { scheduleHandlers } from '../schedule/schedule.ts';
import { startSearch } from '../search/search.ts';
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
  const syncer = new Syncer(services);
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
        await eraser.erase(services.fleet.get(boardId));
        return null;
      },
      ...startSearch(services).handlers,
    },
  };
}
