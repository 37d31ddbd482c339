import { MAX_CHUNK_BYTES } from '../../protocol/constants.ts';
import type { FileEntry } from '../../protocol/records.ts';
import type { Board } from '../board/board.ts';
import { integer, listOf, nullish, sha256, shape, text } from '../board/checks.ts';
import { Uploads } from './uploads.ts';

/** Changes that come this close together share a notification. */
const GATHER_MS = 50;

export function addFileMethods(board: Board): void {
  const { calls, files, timers } = board;
  // Longer than a board takes, so that the store can say what is wrong with a path.
  const path = text(1024);

  calls.add('files.list', {}, async () => {
    // An empty list would tell the app that the files are gone.
    files.requireMounted();
    for (const file of files.list()) {
      if (files.isHashed(file.path) || files.size(file.path) === null) continue;
      files.sha256(file.path);
      await timers.sleep(0);
    }
    // In one go, so that each size and hash belong together.
    const entries = files.list().map((file) => ({ ...file, sha256: files.sha256(file.path) }));
    return { files: entries, usage: files.usage() };
  });

  calls.add(
    'files.read',
    { path, offset: integer(0), length: integer(0, MAX_CHUNK_BYTES) },
    (params, call) => {
      call.answerBytes = files.read(params.path, params.offset, params.length);
      return {};
    },
  );

  const uploads = new Uploads(board);
  calls.add(
    'files.write',
    { path, offset: integer(0), size: integer(0), sha256, baseSha256: nullish(sha256) },
    (params, call) => {
      uploads.receive(params, call);
      return {};
    },
  );

  calls.add(
    'files.synced',
    { files: listOf(shape<FileEntry>({ path, size: integer(0), sha256 })) },
    (params) => {
      for (const entry of params.files) files.markSynced(entry);
      return {};
    },
  );

  announceChanges(board);
}

function announceChanges({ calls, events, timers }: Board): void {
  const changed = new Set<string>();
  events.on('file-changed', ({ path }) => {
    if (calls.subscribers.size === 0) return;
    if (changed.size === 0) {
      timers.after(GATHER_MS, () => {
        const paths = [...changed];
        changed.clear();
        calls.notify('files.changed', { paths });
      });
    }
    changed.add(path);
  });
}
