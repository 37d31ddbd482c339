import { hash } from 'node:crypto';
import { PAIRING_ID_LENGTH } from '../../../firmware/protocol/setup.ts';
import { FleetError } from '../../api/errors.ts';
import type { ArchivedBoard } from '../../api/setup-records.ts';
import type { Handlers, Services } from '../feature.ts';
import { Backups } from '../flashing/backups.ts';
import type { Member } from '../fleet/member.ts';
import { newProvisionalId } from '../fleet/ids.ts';
import type { Memory } from '../memory/memory.ts';
import type { SecretStore } from '../secrets/secret-store.ts';
import type { Notes } from './notes.ts';

export type HandoverMethod = `pairings.${'list' | 'revoke'}` | `fleet.${'forget' | 'reset' | 'archive'}`;

/** The ways in which a board, or a computer, leaves. */
export function handoverHandlers(
  services: Services,
  secrets: SecretStore,
  notes: Notes,
  { editor, eraser }: Memory,
): Handlers<HandoverMethod> {
  const { fleet, store, clients } = services;

  const ownPairing = async ({ id, record }: Member): Promise<string | null> =>
    record.sealedCredential &&
    hash('sha256', await secrets.open(id, record.sealedCredential)).slice(0, PAIRING_ID_LENGTH);

  const idle = (boardId: string): Member => {
    const member = fleet.get(boardId);
    if (!member.update) return member;
    throw new FleetError('busy', `${member.record.name} is being updated. Try again afterwards.`);
  };

  /** Ends the link, and all that waits for the board. Unsent edits stay in the files' history. */
  const archive = async (member: Member): Promise<void> => {
    await fleet.archive(member);
    for (const edit of await store.edits.list(member.id)) await store.edits.drop(member.id, edit);
    await notes.update(member.id, () => undefined);
  };

  return {
    'pairings.list': async ({ boardId }) => {
      const member = fleet.get(boardId);
      const { pairings } = await member.linkFor('setup').call('pairings.list', {});
      const own = await ownPairing(member);
      return pairings.map((pairing) => ({ ...pairing, thisComputer: pairing.id === own }));
    },
    'pairings.revoke': async ({ boardId, id }) => {
      const member = fleet.get(boardId);
      if (id === (await ownPairing(member))) {
        throw new FleetError(
          'invalid',
          "That is this computer's own pairing. To give it up, forget the board.",
        );
      }
      await member.linkFor('setup').call('pairings.revoke', { id });
      return null;
    },

    'fleet.forget': async ({ boardId, erase }) => {
      const member = idle(boardId);
      const { name, archivedAt, sealedCredential } = member.record;
      if (!member.adopted && archivedAt === null)
        throw new FleetError('unpaired', `${name} is not part of the fleet.`);
      const revoke = async (): Promise<unknown> =>
        member.linkFor('setup').call('pairings.revoke', { id: (await ownPairing(member)) ?? '' });
      const mayBePaired = sealedCredential !== null && member.presence?.status !== 'unpaired';
      const stillPaired =
        mayBePaired &&
        (await revoke().then(
          () => false,
          () => true,
        ));
      if (member.adopted) await archive(member);
      if (erase) {
        await eraser.erase(member);
        await fleet.remove(member);
      }
      clients.tell('setup.changed', null);
      return { stillPaired };
    },

    'fleet.reset': async ({ boardId }) => {
      const member = idle(boardId);
      member.linkFor('setup');
      await editor.open(boardId);
      await member.linkFor('setup').call('wipe', {});
      await archive(member);
      // The board keeps its id, and its next owner must not inherit this one's history.
      const record = { ...member.record, id: newProvisionalId() };
      await fleet.remove(member, record);
      await new Backups(services.dataFolder, secrets).move(boardId, record.id);
      clients.tell('setup.changed', null);
      return { archive: toArchived(fleet.get(record.id)) };
    },

    'fleet.archive': () =>
      fleet
        .all()
        .filter(({ adopted, record }) => !adopted && record.archivedAt !== null)
        .map(toArchived)
        .sort((a, b) => b.archivedAt - a.archivedAt),
  };
}

function toArchived({ record: { id, name, archivedAt } }: Member): ArchivedBoard {
  return { id, name, archivedAt: archivedAt ?? 0 };
}
