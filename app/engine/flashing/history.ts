import { SCRATCH_PREFIX } from '../../../firmware/protocol/paths.ts';
import { findData } from '../../formats/partition-table.ts';
import { usageOf } from '../../formats/spiffs-usage.ts';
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

  const files = spiffs.files.filter(({ path }) => !path.startsWith(SCRATCH_PREFIX));
  const paths = files.map(({ path }) => path);
  const stored = (await store.files.list(boardId)).files.map(({ path }) => path);
  // Copied, as a view would take its whole buffer along to the worker.
  await store.files.put(boardId, files.map(({ path, data }) => ({ path, data: new Uint8Array(data) })), 'board');
  // In a damaged file system, a file that is not found may still be there.
  const gone = spiffs.problems.length === 0 ? [...new Set(stored).difference(new Set(paths))] : [];
  if (spiffs.problems.length === 0) await store.files.finishSync(boardId, gone, usageOf(spiffs.files, partition.size));
  clients.tell('files.changed', { boardId, paths: [...paths, ...gone] });
}
