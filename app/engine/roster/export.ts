import { randomBytes } from 'node:crypto';
import { GATEWAY_PORT } from '../../../firmware/protocol/constants.ts';
import { toErrorData } from '../../api/errors.ts';
import type { Results } from '../../api/methods.ts';
import { csvFile, csvRows } from '../csv.ts';
import type { Member } from '../fleet/member.ts';
import { holds } from '../setup/notes.ts';
import type { Parts } from './parts.ts';

/** A CSV file that a spreadsheet opens as text, and that reads again as a roster. */
export async function exportBoards(
  parts: Parts,
  members: Member[],
  withTokens: boolean,
): Promise<Results['roster.export']> {
  const profiles = await parts.profiles.list();
  const remarks: string[] = [];
  const rows = members.map(async (member) => {
    const { id, name, tags, address } = member.record;
    const profile = profiles.find(({ boardIds }) => boardIds.includes(id))?.name ?? '';
    // Written as a MAC, since a spreadsheet would take 020000123e45 for a number.
    const row = [name, tags.join(', '), profile, id.replace(/..(?!$)/g, '$&:'), address ?? ''];
    if (!withTokens) return row;
    const token = await gatewayToken(parts, member).catch((error: unknown) => {
      remarks.push(`${name} has no token in the file. ${toErrorData(error).message}`);
      return '';
    });
    return [...row, address ? `ws://${address.replace(/\d+$/, String(GATEWAY_PORT))}/` : '', token];
  });
  const fields = [
    'name',
    'tags',
    'profile',
    'id',
    'address',
    ...(withTokens ? ['gateway', 'gateway.token'] : []),
  ];

  // With every cell quoted, a spreadsheet that parts cells at semicolons finds no formula inside one either.
  const text = await csvRows([fields, ...(await Promise.all(rows))], { quotes: true });
  return { csv: csvFile(text), remarks };
}

/** A token that someone else has set may be in use, so it is never replaced. */
async function gatewayToken({ services, notes, changes }: Parts, member: Member): Promise<string> {
  const [note, settings = []] = await Promise.all([
    notes.get(member.id),
    services.store.settings.get(member.id),
  ]);
  if (note?.gatewayToken && holds(note, settings, 'gateway.token', note.gatewayToken))
    return note.gatewayToken;
  const { settings: now } = await member.linkFor('setup').call('settings.get', {});
  if (!holds(note, now, 'gateway.token', '')) {
    throw new Error('Its gateway.token was not set from this computer. Clear it to have a new one made.');
  }
  // The letters keep a spreadsheet from taking it for a number.
  const token = `gw${randomBytes(16).toString('hex')}`;
  await changes.send(member, { 'gateway.token': token });
  return token;
}
