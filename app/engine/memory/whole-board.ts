import { parseSessionPath } from '../../../firmware/protocol/sessions.ts';
import { FleetError } from '../../api/errors.ts';
import type { Handlers, Services } from '../feature.ts';
import { sha256Of } from '../sha256.ts';
import { type Editor, latestHashes } from './editor.ts';
import type { FileData } from './history-queries.ts';
import { move } from './move.ts';
import { cleanText, fromPlainFiles, toPlainFiles } from './plain-files.ts';
import type { Syncer } from './syncer.ts';

type Verb = 'restorePoints' | 'restore' | 'copy' | 'move' | 'export' | 'import';

export function wholeBoardHandlers(
  services: Services,
  syncer: Syncer,
  editor: Editor,
): Handlers<`memory.${Verb}`> {
  const { store, fleet } = services;

  const filesAt = async (boardId: string, at?: number): Promise<FileData[]> => {
    const { name } = fleet.get(boardId).record;
    const files = await store.history.filesAt(boardId, at ?? Number.MAX_SAFE_INTEGER);
    if (files) return files;
    throw new FleetError(
      'not-found',
      `Nothing of ${name} is stored${at === undefined ? '' : ' from that early'}.`,
    );
  };

  /** With the edits that are still waiting for it, as it may never come back. */
  const filesToCopy = async (fromId: string, toId: string): Promise<FileData[]> => {
    if (fromId === toId) throw new FleetError('usage', 'The two boards are the same one.');
    await syncer.tryNow(fleet.get(fromId));
    const files = new Map((await filesAt(fromId)).map(({ path, data }) => [path, data]));
    for (const { path } of await store.edits.list(fromId)) {
      const data = await editor.latest(fromId, path);
      if (data) files.set(path, data);
      else files.delete(path);
    }
    return [...files].map(([path, data]) => ({ path, data }));
  };

  return {
    'memory.restorePoints': ({ boardId }) => store.history.restorePoints(fleet.get(boardId).id),
    'memory.restore': async ({ boardId, at, dryRun }) => {
      const member = await editor.open(boardId);
      const files = await filesAt(boardId, at);
      const later = latestHashes(await store.files.list(boardId));
      for (const { path } of files) later.delete(path);
      const removals = [...later.keys()].map((path) => ({ path, data: null }));
      return editor.apply(member, [...files, ...removals], { author: 'restore', dryRun });
    },
    'memory.copy': async ({ fromId, toId, conversations, dryRun }) => {
      const files = (await filesToCopy(fromId, toId)).filter(
        ({ path }) => conversations || !path.startsWith('sessions/'),
      );
      return editor.apply(await editor.open(toId), files, { author: 'copy', dryRun });
    },
    'memory.move': async (params) =>
      move(services, editor, await filesToCopy(params.fromId, params.toId), params),
    'memory.export': async ({ boardId, at, wholeConversations }) => {
      if (at !== undefined && wholeConversations) {
        throw new FleetError('usage', 'Whole conversations cannot be exported as of an earlier time.');
      }
      const files = await filesAt(boardId, at);
      if (!wholeConversations) return toPlainFiles(files);
      return toPlainFiles([
        ...files.filter(({ path }) => !parseSessionPath(path)),
        ...(await store.chat.whole(boardId)),
      ]);
    },
    'memory.import': async ({ boardId, files: plain, dryRun }) => {
      const files: FileData[] = [];
      for (const { path, data } of fromPlainFiles(plain)) {
        // What came from a board goes back byte for byte.
        files.push({
          path,
          data: (await store.files.isKnown(sha256Of(data))) ? data : cleanText(path, data),
        });
      }
      return editor.apply(await editor.open(boardId), files, { author: 'import', dryRun, whole: true });
    },
  };
}
