import PQueue from 'p-queue';
import { FleetError } from '../../api/errors.ts';
import type { Client } from '../calls/clients.ts';
import type { Feature, Services } from '../feature.ts';
import type { SecretStore } from '../secrets/secret-store.ts';
import { addAddress, adopt } from './adoption.ts';
import { amend } from './amend.ts';
import { nameProblem } from './names.ts';
import { Selection } from './selection.ts';
import { adoptStock } from './stock-boards.ts';
import { changeTags } from './tags.ts';

/** A whole fleet at once would starve each other's handshakes into their time limit. */
const PAIRINGS_AT_ONCE = 32;
/** A window that has asked for the list gets this long to draw it, before a large fleet's handshakes begin. */
const DRAW_MS = 200;

type FleetMethod = `fleet.${'list' | 'survey' | 'select' | 'addAddress' | 'adopt' | 'rename' | 'tag'}`;

export function startFleetFeature({ fleet }: Services, secrets: SecretStore): Feature<FleetMethod> {
  const selection = new Selection(fleet);
  const pairings = new PQueue({ concurrency: PAIRINGS_AT_ONCE });
  return {
    handlers: {
      'fleet.list': () => {
        fleet.dialQueue.openAfter(DRAW_MS);
        return fleet.list();
      },
      'fleet.survey': async ({ waitMs }, client) => {
        await within(waitMs, client, (signal) => selection.survey(signal));
        return fleet.list();
      },
      'fleet.select': async (params, client) => {
        const members = await within(params.waitMs, client, (signal) => selection.select(params, signal));
        return members.map((member) => member.describe());
      },
      'fleet.addAddress': ({ address }) => addAddress(fleet, address),
      'fleet.adopt': async ({ boardId, trustNewCertificate = false }, client) => {
        const member = fleet.get(boardId);
        if (member.record.kind === 'stock') return (await adoptStock(fleet, member)).describe();
        // Once begun, a pairing is finished even if its client leaves.
        const begin = (): Promise<void> => {
          client.left.throwIfAborted();
          return adopt(fleet, secrets, member, trustNewCertificate);
        };
        await member.queue(() => pairings.add(begin));
        return member.describe();
      },
      'fleet.rename': async ({ boardId, name }) => {
        const member = fleet.get(boardId);
        if (!member.adopted) throw new FleetError('unpaired', `Pair ${member.record.name} before naming it.`);
        const others = fleet.all().filter((other) => other !== member);
        const problem = nameProblem(name.trim(), others);
        if (problem) throw new FleetError('invalid', problem);
        await amend(fleet, [member], () => (member.record.name = name.trim()));
        return member.describe();
      },
      'fleet.tag': async ({ boardIds, add, remove }) => {
        const members = boardIds.map((id) => fleet.get(id));
        const changes = members.map((member) => {
          if (!member.adopted)
            throw new FleetError('unpaired', `Pair ${member.record.name} before tagging it.`);
          return { member, tags: changeTags(member.record.tags, add, remove) };
        });
        await amend(fleet, members, () => changes.forEach(({ member, tags }) => (member.record.tags = tags)));
        return members.map((member) => member.describe());
      },
    },
  };
}

async function within<Result>(
  waitMs: number,
  client: Client,
  wait: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const timeUp = new AbortController();
  const timer = setTimeout(() => timeUp.abort(), waitMs);
  try {
    return await wait(AbortSignal.any([timeUp.signal, client.left]));
  } finally {
    clearTimeout(timer);
  }
}
