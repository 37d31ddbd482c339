import { FleetError, toErrorData } from '../../api/errors.ts';
import type { PlannedRow } from '../../api/setup-records.ts';
import { isLoopback } from '../drivers/stock/part.ts';
import type { Member } from '../fleet/member.ts';
import { foldName } from '../fleet/names.ts';
import { isNamed } from '../fleet/record.ts';
import { checkTargets } from '../setup/guards.ts';
import type { Parts } from './parts.ts';
import { identify, type PortContent } from '../setup/prepare.ts';
import type { StoredProfile } from '../setup/profiles.ts';
import { readRoster, type Row } from './roster-file.ts';
import { refuse } from './sheet.ts';
import { localhostProblem, masked, overlay } from '../setup/values.ts';

export interface Assignment {
  row: Row;
  profile: StoredProfile | null;
  /** The board that has the row's name already. */
  member: Member | undefined;
  content: PortContent | undefined;
  warning: string | null;
}

/** Pairs rows with boards, and checks all that can be checked before any board is touched. */
export async function planRoster(
  parts: Parts,
  file: Buffer,
  ports: string[],
): Promise<{ assignments: Assignment[]; remarks: string[]; lostPorts: string[] }> {
  const { services, notes, profiles } = parts;
  const { rows, remarks } = await readRoster(file);
  if (new Set(ports).size < ports.length) throw new FleetError('usage', 'A port is given twice.');
  const named = new Map(
    services.fleet
      .all()
      .flatMap((member) => (member.adopted ? [[foldName(member.record.name), member]] : [])),
  );
  const assignments: Assignment[] = [];
  for (const row of rows) {
    const profile = row.profile
      ? await profiles
          .get(row.profile)
          .catch((error: unknown) => refuse(`Row ${row.line}: ${toErrorData(error).message}`))
      : null;
    assignments.push({
      row,
      profile,
      member: named.get(foldName(row.name)),
      content: undefined,
      warning: null,
    });
  }

  const lostPorts: string[] = [];
  const contents = await Promise.all(
    ports.map((port) =>
      identify(services, port).catch((error: unknown) => {
        lostPorts.push(port);
        remarks.push(`${port} was left out. ${toErrorData(error).message}`);
      }),
    ),
  );
  const strangers: { content: PortContent; warning: string | null }[] = [];
  for (const content of contents) {
    if (!content) continue;
    const own = assignments.find(({ member }) => member?.id === content.boardId);
    if (own) own.content = content;
    else strangers.push({ content, warning: await warningFor(parts, content) });
  }
  // Blank boards come first, so that declining another leaves no gap among them.
  strangers.sort((a, b) => Number(a.warning !== null) - Number(b.warning !== null));
  for (const stranger of strangers) {
    const free = assignments.find(({ member, content }) => !member && !content);
    if (free) Object.assign(free, stranger);
    else remarks.push(`${stranger.content.port} was left out, as every row has a board.`);
  }

  const targets = assignments.map(({ row, profile, member, content }) => {
    const values = overlay(profile?.settings ?? {}, row.settings);
    const problem = member || content ? null : localhostProblem(values);
    if (problem) remarks.push(`${row.name} can only be a virtual board: ${problem}`);
    const virtual = member?.record.virtual ?? (!content || isLoopback(content.port));
    return { id: member?.id ?? content?.boardId ?? null, name: row.name, virtual, values };
  });
  await checkTargets(services, notes, targets);
  return { assignments, remarks, lostPorts };
}

export function describe({ row, profile, member, content, warning }: Assignment): PlannedRow {
  return {
    ...row,
    profile: profile?.name ?? null,
    settings: masked(row.settings),
    id: member?.id ?? content?.boardId ?? null,
    port: content?.port ?? null,
    action: member ? 'check' : content ? 'set-up' : 'wait',
    warning,
  };
}

async function warningFor(
  { services }: Parts,
  { port, kind, boardId, name }: PortContent,
): Promise<string | null> {
  if (kind === 'silent') return null;
  if (kind === 'stock') return `${port} has stock MimiClaw, which would be backed up and replaced.`;
  // A run that was cut short may have flashed it, and no more.
  const member = services.fleet.find(boardId ?? '');
  const settings =
    member?.adopted && !isNamed(member.record) ? await services.store.settings.get(member.id) : undefined;
  if (settings?.every(({ isDefault }) => isDefault)) return null;
  return `${port} has ${name ?? 'a board with managed firmware'}, which would get the row's name and settings.`;
}
