import { SCRATCH_PREFIX } from '../../../firmware/protocol/paths.ts';
import { findData } from '../../formats/partition-table.ts';
import { usageOf } from '../../formats/spiffs-usage.ts';
import type { FileChange } from '../memory/queries.ts';
import { kindOfApp } from './apps.ts';
import type { Session } from './job.ts';
import { runningApp, type Snapshot } from './snapshot.ts';

/** Makes the board a member, and enters its files into the same history as a sync over the network. */
export async function recordFiles(
  { services, boardId, loan }: Session,
  snapshot: Snapshot,
  { asCurrent }: { asCurrent: boolean },
): Promise<void> {
  const { usb, store, clients } = services;
  const { spiffs, partitions } = snapshot;
  await usb.memberForMac(boardId, loan.port.path, kindOfApp(runningApp(snapshot)));
  const partition = findData(partitions, 'spiffs');
  if (!asCurrent || !partition || spiffs.state !== 'formatted') return;

  // Copied, as a view would take its whole buffer along to the worker.
  const changes: FileChange[] = spiffs.files
    .filter(({ path }) => !path.startsWith(SCRATCH_PREFIX))
    .map(({ path, data }) => ({ path, data: new Uint8Array(data) }));
  // In a damaged file system, a file that is not found may still be there.
  const complete = spiffs.problems.length === 0;
  const found = new Set(changes.map(({ path }) => path));
  for (const { path } of complete ? (await store.files.list(boardId)).files : []) {
    if (!found.has(path)) changes.push({ path, data: null });
  }
  await store.files.put(boardId, changes, 'backup');
  if (complete) await store.files.finishSync(boardId, usageOf(spiffs.files, partition.size), null);
  clients.tell('files.changed', { boardId, paths: changes.map(({ path }) => path) });
}
