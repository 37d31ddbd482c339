import type { FileEntry } from '../../../firmware/protocol/records.ts';
import { parseSessionPath } from '../../../firmware/protocol/sessions.ts';
import { FleetError } from '../../api/errors.ts';
import type { SyncReport } from '../../api/records.ts';
import type { Connection } from '../drivers/link.ts';
import type { Store } from '../store/store.ts';
import { download } from './transfer.ts';

/** The first listing after a boot hashes every file, at 80 ms or more each. */
const LISTING_TIMEOUT_MS = 5 * 60_000;
const MAX_PASSES = 5;
const FILES_PER_RECEIPT = 200;

/** Brings the stored files level with the board's, by hash. `onStored` is told of each path as it changes. */
export async function syncFiles(
  store: Store['files'],
  boardId: string,
  link: Connection,
  onStored: (paths: string[]) => void,
): Promise<SyncReport> {
  const changed = new Set<string>();
  let bytes = 0;

  for (let pass = 1; ; pass++) {
    const { files, usage } = await link.call('files.list', {}, { timeoutMs: LISTING_TIMEOUT_MS });
    const stored = new Map((await store.list(boardId)).files.map((file) => [file.path, file]));
    const moving: string[] = [];

    for (const file of files) {
      const old = stored.get(file.path);
      stored.delete(file.path);
      if (old?.sha256 === file.sha256) continue;
      const known = old && old.size < file.size ? await store.read(boardId, file.path) : undefined;
      const fetched = await download(link, file, known?.data);
      if (!fetched) {
        moving.push(file.path);
        continue;
      }
      await store.put(boardId, [{ path: file.path, data: fetched.data }], 'board');
      bytes += fetched.fetchedBytes;
      changed.add(file.path);
      onStored([file.path]);
    }

    if (moving.length === 0) {
      const gone = [...stored.keys()];
      await store.finishSync(boardId, gone, usage);
      onStored(gone);
      await sendReceipts(link, files);
      return { files: files.length, changed: changed.size, removed: gone.length, bytes };
    }
    if (pass === MAX_PASSES) {
      throw new FleetError('conflict', `${moving.join(', ')} did not read as listed in ${MAX_PASSES} tries.`);
    }
  }
}

/** Only histories are ever trimmed, so only they need a receipt. */
async function sendReceipts(link: Connection, files: FileEntry[]): Promise<void> {
  const histories = files.filter(({ path }) => parseSessionPath(path));
  while (histories.length > 0)
    await link.call('files.synced', { files: histories.splice(0, FILES_PER_RECEIPT) });
}
