import PQueue from 'p-queue';
import { describeFailure } from '../../api/doctor-text.ts';
import { FleetError, toErrorData } from '../../api/errors.ts';
import type { RosterResult, SetupProgress } from '../../api/setup-records.ts';
import type { Member } from '../fleet/member.ts';
import { isNamed } from '../fleet/record.ts';
import { changeTags } from '../fleet/tags.ts';
import { diagnose } from '../setup/doctor.ts';
import type { Parts } from './parts.ts';
import { newestBuild, prepare } from '../setup/prepare.ts';
import { type Assignment, describe } from './plan.ts';
import { overlay, zoneToGive } from '../setup/values.ts';

/** What one hub carries without slowing each board. */
const AT_ONCE = 8;

type Outcome = Pick<RosterResult, 'result' | 'problem'>;
type Tell = (step: SetupProgress['step']) => void;

/** Each board fails alone. It is named as soon as it is paired, so a second run finds its row and finishes it. */
export async function runRoster(
  parts: Parts,
  assignments: Assignment[],
  overwrite: string[],
): Promise<RosterResult[]> {
  for (const { member, content } of assignments) {
    if (!member && content?.kind === 'silent') await newestBuild(parts.services, content.port);
  }
  const queue = new PQueue({ concurrency: AT_ONCE });
  return queue.addAll(
    assignments.map((assignment) => async (): Promise<RosterResult> => {
      const planned = describe(assignment);
      const { port } = planned;
      const tell: Tell = (step) =>
        parts.services.clients.tell('setup.progress', { name: planned.name, port, step });
      const mayOverwrite = port !== null && overwrite.includes(port);
      if (planned.action === 'wait') return { ...planned, result: 'waiting', problem: null };
      if (planned.warning && !mayOverwrite) return { ...planned, result: 'unconfirmed', problem: null };
      let member: Member | undefined;
      try {
        const found = await boardFor(parts, assignment, mayOverwrite, tell);
        // A board that was silent when the plan was made may turn out to have a row already.
        if (assignments.some((other) => other !== assignment && other.member?.id === found.id)) {
          throw new FleetError(
            'conflict',
            `${port ?? ''} has ${found.record.name}, which keeps its own row. Run the roster again.`,
          );
        }
        member = found;
        const outcome = await setUp(parts, assignment, member, tell);
        tell('done');
        return { ...planned, id: member.id, ...outcome };
      } catch (error) {
        tell('failed');
        const { code, message } = toErrorData(error);
        if (!member && code === 'not-blank')
          return { ...planned, warning: message, result: 'unconfirmed', problem: null };
        return { ...planned, id: member?.id ?? planned.id, result: 'failed', problem: message };
      }
    }),
  );
}

async function boardFor(
  { services, flash }: Parts,
  { member, content }: Assignment,
  overwrite: boolean,
  tell: Tell,
): Promise<Member> {
  if (member && (!content || content.kind === 'stock')) return member;
  if (!content) throw new FleetError('internal', 'The row has no board.');
  if (content.kind !== 'managed') tell('flashing');
  const found = await prepare(services, flash, content, { overwrite });
  const { id, record } = found;
  // Flashing takes a while, in which a cable can be moved; and a silent board may be one of the fleet.
  const isExpected =
    content.kind === 'managed' ? id === content.boardId : overwrite || !isNamed(found.record);
  if (!isExpected)
    throw new FleetError(
      'not-blank',
      `${content.port} has ${record.name}, which would get the row's name and settings.`,
    );
  return found;
}

async function setUp(
  parts: Parts,
  { row, profile, member: known, content }: Assignment,
  member: Member,
  tell: Tell,
): Promise<Outcome> {
  const { services, profiles, changes, network } = parts;
  const { record } = member;
  tell('settings');
  const tags = changeTags(record.tags, row.tags, []);
  const isRelabelled = record.name !== row.name || tags.length !== record.tags.length;
  Object.assign(record, { name: row.name, tags });
  services.fleet.changed(member);
  await services.fleet.save([member]);

  const values = overlay(profile?.settings ?? {}, row.settings);
  await changes.check([{ member, values }]);
  if (!known && !values.timezone) await giveComputerZone(parts, member);
  const { state, error } = await profiles.give(member, profile, row.settings);
  if (error) throw new FleetError(error.code, error.message);
  if (state === 'queued' && content) {
    throw new FleetError('offline', `${row.name} was unplugged. Plug it in, and run the roster again.`);
  }
  if (state === 'queued') return { result: 'queued', problem: null };
  const result = !known ? 'set-up' : state === 'applied' || isRelabelled ? 'changed' : 'unchanged';
  if (!content || !member.liveLink?.capabilities.includes('setup')) return { result, problem: null };

  tell('wifi');
  if (values['wifi.ssid']) await network.awaitJoin(member, values['wifi.ssid']);
  tell('testing');
  const reach = await network.reach(member);
  const { firstFailure } = reach.cause === 'no-wifi' ? { firstFailure: null } : await diagnose(member, false);
  const findings = [firstFailure && describeFailure(firstFailure), reach.message];
  return { result, problem: findings.filter(Boolean).join(' ') || null };
}

async function giveComputerZone({ changes }: Parts, member: Member): Promise<void> {
  const timezone = await zoneToGive(member);
  if (timezone) await changes.send(member, { timezone });
}
