import { FleetError } from '../../api/errors.ts';
import type { RestoreReport } from '../../api/flashing.ts';
import type { AppDescriptor } from '../../formats/app-image.ts';
import { nameLengthOf } from './apps.ts';
import { confirmBoot, rejoin } from './boot-check.ts';
import { inLoader, type Job } from './job.ts';
import { movedData } from './placement.ts';
import { convertedPart, firmwareOf, rewrite } from './rewrite.ts';
import { secure } from './secure.ts';
import { ownersFiles, runningApp, type Snapshot } from './snapshot.ts';

/** The stock firmware that the board last ran. */
export async function findStock(
  { backups }: Job,
  boardId: string,
): Promise<{ id: string; snapshot: Snapshot; app: AppDescriptor } | undefined> {
  const backup = (await backups.list(boardId)).find(
    ({ kind, hasFirmware }) => kind === 'stock' && hasFirmware,
  );
  const snapshot = backup && (await backups.load(boardId, backup.id));
  const app = snapshot && runningApp(snapshot);
  return app && { id: backup.id, snapshot, app };
}

/** What the agent has learnt since it left stock stays. */
export async function backToStock(job: Job, boardId: string): Promise<Omit<RestoreReport, 'port' | 'notes'>> {
  const stock = await findStock(job, boardId);
  if (!stock)
    throw new FleetError('not-found', 'This computer has no backup of stock firmware from that board.');
  // Its compiled-in keys are that board's.
  job.boardId = boardId;
  const report = await inLoader(job, async (session) => {
    const secured = await secure(session, false);
    if (movedData(secured.snapshot.partitions, stock.snapshot.partitions)) {
      throw new FleetError(
        'conflict',
        "The board now has another partition table, and stock would not find its files or settings. Flash stock's release and choose to erase, and then restore. Nothing was changed.",
      );
    }
    const nameLength = stock.snapshot.spiffs.nameLength ?? nameLengthOf(stock.app);
    const spiffs = convertedPart(session, secured.snapshot, nameLength);
    await rewrite(session, secured, { firmware: firmwareOf(stock.snapshot), spiffs });
    return { backupId: secured.backupId, files: ownersFiles(secured.snapshot).length };
  });
  await rejoin(job, stock.app, await confirmBoot(job, stock.app));
  return { id: boardId, result: 'restored', from: stock.id, ...report };
}
