import { glob, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { FleetError } from '../../api/errors.ts';
import type { Services } from '../feature.ts';
import type { Member } from '../fleet/member.ts';

/** Removes for good all that is stored of a board, but for its own row in `boards`. The board is not touched. */
export async function eraseData(
  { store, fleet, clients, dataFolder }: Services,
  member: Member,
): Promise<void> {
  const boardId = member.id;
  if (member.update)
    throw new FleetError('busy', `${member.record.name} is being updated. Erase it afterwards.`);
  await member.queue(async () => {
    fleet.emit('erasing', member);
    for await (const backup of glob(`backups/${boardId}*`, { cwd: dataFolder })) {
      await rm(join(dataFolder, backup), { recursive: true, force: true });
    }
    await store.upkeep.eraseBoard(boardId);
  });
  clients.tell('files.changed', { boardId, paths: [] });
  clients.tell('memory.erased', { erasedId: boardId });
}
