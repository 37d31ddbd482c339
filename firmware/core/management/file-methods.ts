import { MAX_CHUNK_BYTES } from '../../protocol/constants.ts';
import { BoardError } from '../../protocol/errors.ts';
import { listingText } from '../../protocol/listing.ts';
import type { FileEntry } from '../../protocol/records.ts';
import type { Board } from '../board/board.ts';
import { integer, listOf, nullish, sha256, shape, text } from '../board/checks.ts';
import { hashText } from '../board/crypto.ts';
import { unlessDamaged } from '../board/damaged-file.ts';
import { ChangeLog } from './change-log.ts';
import { Uploads } from './uploads.ts';

/** Changes that come this close together share a notification. */
const GATHER_MS = 50;

export function addFileMethods(board: Board): void {
  const { calls, files, host, timers } = board;
  // Longer than a board takes, so that the store can say what is wrong with a path.
  const path = text(1024);
  const cursor = text(64);
  const changes = new ChangeLog(board);

  /** Lets other work in between files. The entries are then taken in one go, so that they belong together. */
  const hashAhead = async (paths: string[]): Promise<void> => {
    // An empty answer would tell the app that the files are gone.
    files.requireMounted();
    for (const each of paths) {
      if (files.isHashed(each) || files.size(each) === null) continue;
      unlessDamaged(() => files.sha256(each));
      await timers.sleep(0);
    }
  };
  const sized = (paths: string[]): { path: string; size: number }[] =>
    paths.flatMap((each) => {
      const size = files.size(each);
      return size === null ? [] : { path: each, size };
    });
  /** A damaged file counts as gone: it holds up no other, and the app can restore it from its history. */
  const hashed = (listed: { path: string; size: number }[]): FileEntry[] =>
    listed.flatMap((file) => unlessDamaged(() => ({ ...file, sha256: files.sha256(file.path) })) ?? []);

  calls.add('files.list', { digest: nullish(sha256) }, async ({ digest }) => {
    await hashAhead(files.list().map((file) => file.path));
    const entries = hashed(files.list());
    const unchanged = digest === hashText(host, listingText(entries));
    return {
      files: unchanged ? [] : entries,
      unchanged,

      usage: files.usage(),
      cursor: changes.cursor,
    };
  });

  calls.add('files.changes', { since: cursor }, async ({ since }) => {
    await hashAhead(changes.since(since).replaced);
    const { replaced, appended } = changes.since(since);
    return {
      written: hashed(sized(replaced)),
      grown: sized(appended),
      removed: replaced.filter((each) => files.size(each) === null),
      usage: files.usage(),
      cursor: changes.cursor,
    };
  });

  calls.add(
    'files.read',
    { path, offset: integer(0), length: integer(0, MAX_CHUNK_BYTES), since: nullish(cursor) },
    (params, call) => {
      if (params.since && changes.since(params.since).replaced.includes(params.path)) {
        throw new BoardError('conflict', `${params.path} has been replaced.`);
      }
      call.answerBytes = files.read(params.path, params.offset, params.length);
      return {};
    },
  );

  calls.add('files.remove', { path, baseSha256: sha256 }, (params, call) => {
    files.requireMounted();
    if (
      files.size(params.path) !== null &&
      unlessDamaged(() => files.sha256(params.path) !== params.baseSha256)
    ) {
      throw new BoardError('conflict', `${params.path} has changed on the board since it was last synced.`);
    }
    if (files.remove(params.path)) board.log.info('files', `${params.path} removed by ${call.by}`);
    return {};
  });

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

  announceChanges(board, changes);
}

function announceChanges({ calls, events, files, timers }: Board, changes: ChangeLog): void {
  const changed = new Set<string>();
  let since = changes.cursor;
  let onlyAppended = true;
  const announce = (): void => {
    const paths = [...changed];
    const { cursor } = changes;
    const grown = paths.map((path) => ({ path, size: files.size(path) ?? 0 }));
    const appends = onlyAppended ? { since, cursor, grown, usage: files.usage() } : undefined;
    changed.clear();
    since = cursor;
    onlyAppended = true;
    calls.notify('files.changed', { paths, appends });
  };
  events.on('file-changed', ({ path, appended = false }) => {
    if (changed.size === 0) timers.after(GATHER_MS, announce);
    changed.add(path);
    onlyAppended &&= appended;
  });
}
