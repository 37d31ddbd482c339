import { glob, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { FleetError } from '../../api/errors.ts';
import type { Services } from '../feature.ts';
import type { Member } from '../fleet/member.ts';

/** A round begins once no board has joined it for this long. */
const GATHER_MS = 200;

interface Round {
  members: Member[];
  timer: NodeJS.Timeout;
  done: Promise<void>;
}

/** Erasing writes the whole database anew, so boards that are erased at about the same time share a round. */
export class Eraser {
  readonly #services: Services;
  #gathering: Round | undefined;

  constructor(services: Services) {
    this.#services = services;
  }

  /** Removes for good all that is stored of a board, but for its own row in `boards`. The board is not touched. */
  async erase(member: Member): Promise<void> {
    if (member.update)
      throw new FleetError('busy', `${member.record.name} is being updated. Erase it afterwards.`);
    await member.queue(() => {
      const round = (this.#gathering ??= this.#newRound());
      round.members.push(member);
      round.timer.refresh();
      return round.done;
    });
    this.#services.clients.tell('files.changed', { boardId: member.id, paths: [] });
    this.#services.clients.tell('memory.erased', { erasedId: member.id });
  }

  #newRound(): Round {
    const members: Member[] = [];
    const { promise: done, resolve } = Promise.withResolvers<undefined>();
    const timer = setTimeout(() => {
      this.#gathering = undefined;
      resolve(this.#eraseAll(members));
    }, GATHER_MS);
    return { members, timer, done };
  }

  async #eraseAll(members: Member[]): Promise<undefined> {
    const { store, fleet, dataFolder } = this.#services;
    const boardIds = members.map(({ id }) => id);
    for await (const backup of glob('backups/*', { cwd: dataFolder, withFileTypes: true })) {
      if (boardIds.some((id) => backup.name.startsWith(id)))
        await rm(join(backup.parentPath, backup.name), { recursive: true, force: true });
    }
    for (const member of members) fleet.emit('erasing', member);
    await store.upkeep.eraseBoards(boardIds);
  }
}
