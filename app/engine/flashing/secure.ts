import { FleetError } from '../../api/errors.ts';
import type { Backup } from '../../api/flashing.ts';
import { parseAppImage } from '../../formats/app-image.ts';
import { parsePartitionTable, PARTITION_TABLE_OFFSET } from '../../formats/partition-table.ts';
import { kindOfApp } from './apps.ts';
import type { Unfinished } from './backups.ts';
import { recordFiles } from './history.ts';
import { BOOT_REGION } from './image.ts';
import type { Session } from './job.ts';
import { readLayout, readSnapshot, type Snapshot } from './snapshot.ts';

/** What a board holds, and the backup that has it safe. */
export interface Secured {
  snapshot: Snapshot;
  backupId: string;
  /** An earlier rewrite was cut short, so the snapshot is that backup's, and all that it touched is suspect. */
  resumed: Unfinished | null;
}

/** A rewrite takes the bootloader away first and gives it back last, so a board that has one is not amid one. */
export async function findUnfinished({ backups, boardId, loader }: Session): Promise<Unfinished | null> {
  const unfinished = await backups.unfinished(boardId);
  if (!unfinished) return null;
  const boot = Buffer.alloc(BOOT_REGION.size);
  await loader.read([BOOT_REGION], boot);
  const whole = parseAppImage(boot).valid && parsePartitionTable(boot.subarray(PARTITION_TABLE_OFFSET)).valid;
  if (whole) await backups.finish(boardId);
  return whole ? null : unfinished;
}

/** Without a table nothing starts, so there is no console to wait for. */
export async function runsStock(session: Session): Promise<boolean> {
  if (await findUnfinished(session)) return false;
  const { hasTable, apps } = await readLayout(session);
  return hasTable && kindOfApp(apps[0]?.descriptor) === 'stock';
}

export async function secure(session: Session, withApp: boolean): Promise<Secured> {
  const resumed = await findUnfinished(session);
  if (resumed) {
    const snapshot = await session.backups.load(session.boardId, resumed.backupId);
    return { snapshot, backupId: resumed.backupId, resumed };
  }
  const { snapshot, backup } = await backUp(session, withApp);
  return { snapshot, backupId: backup.id, resumed: null };
}

export async function backUp(
  session: Session,
  withApp: boolean,
): Promise<{ snapshot: Snapshot; backup: Backup }> {
  const { backups, boardId, action, notes } = session;
  const snapshot = await readSnapshot(session, withApp);
  const backup = await backups.save(boardId, action, snapshot);
  for (const problem of backup.problems) notes.add(problem);
  // The files that a restore is about to replace must not become what it restores, should it be run again.
  await recordFiles(session, snapshot, { asCurrent: action !== 'restore' });
  return { snapshot, backup };
}

export function midRewrite(): FleetError {
  return new FleetError(
    'conflict',
    'This board was cut off while it was being written, so its flash is not whole. Its memory is safe in the ' +
      'backup taken before. Run the interrupted command again to finish it.',
  );
}
