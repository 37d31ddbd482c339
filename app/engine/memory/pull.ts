import { listingText } from '../../../firmware/protocol/listing.ts';
import type { Appends, FileChanges } from '../../../firmware/protocol/records.ts';
import { FleetError } from '../../api/errors.ts';
import type { SyncReport } from '../../api/memory-records.ts';
import { FLASH_SIZE } from '../../formats/partition-table.ts';
import type { Connection } from '../drivers/link.ts';
import { sentFault } from '../drivers/traffic.ts';
import { sha256Of } from '../sha256.ts';
import type { Store } from '../store/store.ts';
import type { Quota } from './quota.ts';
import { type Download, download, downloadRest } from './transfer.ts';

/** The first listing after a boot hashes every file, at 80 ms or more each. */
export const LISTING = { timeoutMs: 5 * 60_000 };
const MAX_PASSES = 5;
const REMOVAL_BYTES = 128;

/** One sync of one board. */
export interface Exchange {
  store: Store;
  boardId: string;
  link: Connection;
  quota: Quota;
  onStored: (paths: string[]) => void;
  /** What the board announced, which spares asking if it follows on from the last sync. */
  appends: Appends | undefined;
}

export type Tally = Omit<SyncReport, 'files'>;
type Differences = Omit<FileChanges, 'cursor'> & { cursor?: string };

/** Brings the stored files level with the board's. Unless `thorough`, it trusts the board to say what has changed. */
export async function pull(exchange: Exchange, thorough: boolean): Promise<Tally> {
  const { store, boardId, quota, onStored } = exchange;
  const changed = new Set<string>();
  let bytes = 0;

  for (let pass = 1; ; pass++) {
    const logged = thorough || pass > 1 ? null : await askForChanges(exchange);
    const { written, grown, removed, usage, cursor } = logged ?? (await compareListings(exchange));
    if ([...written, ...grown].reduce((sum, { size }) => sum + size, 0) > FLASH_SIZE)
      throw sentFault('a list of more files than its flash holds');
    // What one look has found is one moment of the history, however long it takes to fetch.
    const at = Date.now();
    const moving: string[] = [];
    const keep = async (path: string, fetched: Download | null): Promise<void> => {
      if (!fetched) return void moving.push(path);
      const workMs = await store.files.record(boardId, [{ path, data: fetched.data }], 'agent', at);
      bytes += fetched.fetchedBytes;
      quota.stored(fetched.fetchedBytes, workMs);
      changed.add(path);
      onStored([path]);
    };

    for (const file of written) {
      const old = await store.files.read(boardId, file.path);
      if (old?.sha256 !== file.sha256) await keep(file.path, await download(exchange, file, old?.data));
    }
    for (const file of grown) {
      const old = await store.files.read(boardId, file.path);
      if (!old || old.size > file.size) moving.push(file.path);
      else if (old.size < file.size)
        await keep(file.path, await downloadRest(exchange, file, old.data, cursor));
    }

    if (moving.length === 0) {
      quota.spend(removed.length * REMOVAL_BYTES);
      const removals = removed.map((path) => ({ path, data: null }));
      if (removals.length > 0) await store.files.record(boardId, removals, 'agent', at);
      await store.files.finishSync(boardId, usage, cursor ?? null);
      onStored(removed);
      return { changed: changed.size, removed: removed.length, bytes };
    }
    if (pass === MAX_PASSES) {
      throw new FleetError('conflict', `${moving.join(', ')} did not read as listed in ${MAX_PASSES} tries.`);
    }
  }
}

async function askForChanges({ store, boardId, link, appends }: Exchange): Promise<Differences | null> {
  const since = await store.files.cursor(boardId);
  if (since === null) return null;
  if (since === appends?.since) return { ...appends, written: [], removed: [] };
  return link.call('files.changes', { since }, LISTING).catch((error: unknown) => {
    if (error instanceof FleetError && ['conflict', 'unsupported'].includes(error.code)) return null;
    throw error;
  });
}

async function compareListings({ store, boardId, link }: Exchange): Promise<Differences> {
  const { files: stored } = await store.files.list(boardId);
  const digest = sha256Of(Buffer.from(listingText(stored)));
  const { files, usage, cursor, unchanged, partial } = await link.call('files.list', { digest }, LISTING);
  const hashes = new Map(stored.map(({ path, sha256 }) => [path, sha256]));
  const listed = new Set(files.map(({ path }) => path));
  return {
    written: files.filter(({ path, sha256 }) => hashes.get(path) !== sha256),
    grown: [],
    removed: unchanged || partial ? [] : [...hashes.keys()].filter((path) => !listed.has(path)),
    usage,
    cursor,
  };
}
