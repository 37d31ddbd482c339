import { isDeepStrictEqual } from 'node:util';
import { formatCronText, parseCronText, type CronDocument } from '../../../firmware/protocol/cron-text.ts';
import { CRON_PATH, findFault, type Job } from '../../../firmware/protocol/job.ts';
import { FleetError } from '../../api/errors.ts';
import { jsonExcess } from '../json-limits.ts';
import type { Sides } from '../memory/merge.ts';

type Fields = Record<string, unknown>;

const RUN_TIMES = ['last_run', 'next_run'];
const CLASH = Symbol('clash');

/** Null if the file is damaged. No file is an empty schedule. */
export function parseCron(data: Uint8Array | null): CronDocument | null {
  try {
    const text = new TextDecoder().decode(data ?? undefined);
    return jsonExcess(text) ? null : parseCronText(text);
  } catch {
    return null;
  }
}

export function formatCron(document: CronDocument): Uint8Array {
  return Buffer.from(formatCronText(document));
}

export function requireCron(data: Uint8Array | null, boardName: string): CronDocument {
  const document = parseCron(data);
  if (document) return document;
  throw new FleetError(
    'invalid',
    `${CRON_PATH} of ${boardName} is damaged. Mend it, or restore an earlier version.`,
  );
}

export function isJob(entry: unknown): entry is Job {
  return findFault(entry) === null;
}

/** Pauses each job that the board is not running already, so that a copy or a restore starts no spending. */
export function pauseArrivals(
  arriving: Uint8Array,
  present: Uint8Array | null,
): { data: Uint8Array; paused: number } {
  const document = parseCron(arriving);
  if (!document) return { data: arriving, paused: 0 };
  const running = parseCron(present)?.jobs.filter(isJob) ?? [];
  const definition = (job: Job): Job => ({
    ...job,
    enabled: job.enabled !== false,
    last_run: 0,
    next_run: 0,
  });
  let paused = 0;
  const jobs = document.jobs.map((entry) => {
    if (!isJob(entry) || entry.enabled === false) return entry;
    const same = running.find((job) => isDeepStrictEqual(definition(job), definition(entry)));
    if (!same) paused++;
    return same ?? { ...entry, enabled: false };
  });
  return {
    data: isDeepStrictEqual(jobs, document.jobs) ? arriving : formatCron({ ...document, jobs }),
    paused,
  };
}

/** Merges job by job and field by field, as the board rewrites the file at each run. Null if the changes clash. */
export function mergeCron(sides: Sides<Uint8Array>): Uint8Array | null {
  const [base, mine, theirs] = [sides.base, sides.mine, sides.theirs].map((data) => {
    const document = parseCron(data);
    if (!document?.jobs.every(isJob)) return null;
    const byId = new Map(document.jobs.map((job) => [job.id, job as unknown as Fields]));
    return byId.size === document.jobs.length ? { byId, rest: { ...document, jobs: [] } } : null;
  });
  if (!base || !mine || !theirs) return null;
  const rest = pick({ base: base.rest, mine: mine.rest, theirs: theirs.rest });
  const jobs = [...new Set([...theirs.byId.keys(), ...mine.byId.keys()])].map((id) =>
    mergeJob({ base: base.byId.get(id), mine: mine.byId.get(id), theirs: theirs.byId.get(id) }),
  );
  return rest === CLASH || jobs.includes(CLASH) ? null : formatCron({ ...rest, jobs: jobs.filter(Boolean) });
}

function mergeJob(sides: Sides<Fields | undefined>): Fields | undefined | typeof CLASH {
  const { base, mine, theirs } = sides;
  const whole = pick(sides);
  if (whole !== CLASH || !base || !theirs) return whole;
  const keys = [...new Set([base, mine ?? {}, theirs].flatMap(Object.keys))];
  // That a job has run since is no reason to keep it.
  if (!mine)
    return keys.every((key) => RUN_TIMES.includes(key) || isDeepStrictEqual(base[key], theirs[key]))
      ? undefined
      : CLASH;
  const fields = keys.map((key) => {
    const value = pick({ base: base[key], mine: mine[key], theirs: theirs[key] });
    if (value !== CLASH || !RUN_TIMES.includes(key)) return [key, value] as const;
    return [key, key === 'last_run' ? theirs[key] : mine[key]] as const;
  });
  return fields.some(([, value]) => value === CLASH) ? CLASH : Object.fromEntries(fields);
}

function pick<Value>({ base, mine, theirs }: Sides<Value>): Value | typeof CLASH {
  if (isDeepStrictEqual(mine, base)) return theirs;
  return isDeepStrictEqual(theirs, base) || isDeepStrictEqual(theirs, mine) ? mine : CLASH;
}
