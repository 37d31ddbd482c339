import {
  chatOf,
  countTasks,
  CRON_PATH,
  findFault,
  HEARTBEAT_CHAT_ID,
  HEARTBEAT_PATH,
  type Job,
  MAX_CRON_BYTES,
} from '../../../firmware/protocol/job.ts';
import { utcOffset } from '../../../firmware/protocol/posix-tz.ts';
import { sessionPath } from '../../../firmware/protocol/sessions.ts';
import { effectiveValue } from '../../../firmware/protocol/settings.ts';
import { DAY, dueAt, intervalOf, type Zone } from '../../../firmware/protocol/timing.ts';
import type { Schedule, ScheduledJob } from '../../api/memory-records.ts';
import type { Setting } from '../../api/records.ts';
import type { Services } from '../feature.ts';
import type { Member } from '../fleet/member.ts';
import { isJob, parseCron } from './cron-document.ts';

const HEARTBEAT_SESSION = sessionPath({ channel: 'system', chatId: HEARTBEAT_CHAT_ID });

export function zoneOf(timezone: string | null): Zone {
  return (epoch) => utcOffset(timezone ?? '', epoch * 1000) * 60;
}

/** The schedule that a board would keep with the files that `read` gives, and its own settings or the given ones. */
export async function describeSchedule(
  { store }: Services,
  member: Member,
  read: (path: string) => Promise<Uint8Array | null>,
  givenSettings?: Setting[],
): Promise<Schedule> {
  const [cron, checklist, settings, lastRun, written] = await Promise.all([
    read(CRON_PATH),
    read(HEARTBEAT_PATH),
    givenSettings ?? store.settings.get(member.id),
    store.chat.lastAskedAt(member.id, HEARTBEAT_SESSION),
    store.files.head(member.id, CRON_PATH),
  ]);
  const setting = (key: string): string | undefined => settings?.find((each) => each.key === key)?.value;
  const timezone = setting('timezone') ?? null;
  const bootedAt = member.liveLink?.bootedAt;
  const loadedAt = Math.max(written?.seenAt ?? Date.now(), bootedAt ?? 0);

  const document = (cron?.length ?? 0) > MAX_CRON_BYTES ? null : parseCron(cron);
  const problems = document?.jobs.flatMap((entry, index) => {
    const fault = findFault(entry);
    return fault ? `Job ${index + 1} cannot run: ${fault}.` : [];
  }) ?? [`${CRON_PATH} is damaged or over ${MAX_CRON_BYTES / 1024} KB, so no job runs.`];
  const jobs = (document?.jobs ?? [])
    .filter(isJob)
    .map((job) => describeJob(job, loadedAt, zoneOf(timezone)));

  const minutes = Number(setting('heartbeat.minutes') ?? effectiveValue('heartbeat.minutes', {})) || 0;
  const tasks = countTasks(new TextDecoder().decode(checklist ?? undefined));
  const periodMs = tasks > 0 ? minutes * 60_000 : 0;
  const countedFrom = Math.max(lastRun ?? 0, bootedAt ?? 0);
  const nextRun =
    periodMs > 0 && bootedAt
      ? countedFrom + Math.ceil((Date.now() - countedFrom) / periodMs) * periodMs
      : null;
  const turnsPerDay = jobs.reduce(
    (sum, job) => sum + (job.paused ? 0 : job.turnsPerDay),
    periodMs && (DAY * 1000) / periodMs,
  );
  return { jobs, problems, heartbeat: { minutes, tasks, lastRun, nextRun }, turnsPerDay, timezone };
}

function describeJob(job: Job, loadedAt: number, zone: Zone): ScheduledJob {
  const due = dueAt(job, Math.floor(loadedAt / 1000), zone);
  const repeats = job.kind === 'every';
  return {
    id: job.id,
    name: job.name,
    message: job.message,
    timing: repeats
      ? { kind: 'every', seconds: intervalOf(job), localTime: job.local_time ?? null }
      : { kind: 'at', at: (job.at_epoch ?? 0) * 1000 },
    ...chatOf(job),
    paused: job.enabled === false,
    lastRun: job.last_run ? job.last_run * 1000 : null,
    nextRun: due === null ? null : due * 1000,
    turnsPerDay: repeats ? DAY / intervalOf(job) : 0,
  };
}
