import {
  CRON_PATH,
  HEARTBEAT_PATH,
  type Job,
  JOB_LIMITS,
  MAX_CRON_BYTES,
} from '../../../firmware/protocol/job.ts';
import type { Zone } from '../../../firmware/protocol/timing.ts';
import { FleetError } from '../../api/errors.ts';
import type { EditOutcome } from '../../api/memory-records.ts';
import type { Handlers, Services } from '../feature.ts';
import type { Editor } from '../memory/editor.ts';
import type { FileChange } from '../memory/queries.ts';
import { sha256Of } from '../sha256.ts';
import { formatCron, isJob, requireCron } from './cron-document.ts';
import { describeSchedule, zoneOf } from './describe.ts';
import { composeJob, startAfresh } from './jobs.ts';

type ScheduleMethod = `schedule.${'get' | 'save' | 'pause' | 'remove' | 'send'}`;
type Revision = (entries: unknown[], zone: Zone) => unknown[];

export function scheduleHandlers(services: Services, editor: Editor): Handlers<ScheduleMethod> {
  const { store, fleet } = services;

  const revise = async (
    boardId: string,
    revision: Revision,
  ): Promise<FileChange & { base: string | null }> => {
    const { name } = fleet.get(boardId).record;
    const present = await editor.latest(boardId, CRON_PATH);
    const document = requireCron(present, name);
    const timezone = (await store.settings.get(boardId))?.find(({ key }) => key === 'timezone')?.value;
    const jobs = revision(document.jobs, zoneOf(timezone ?? null));
    const data = formatCron({ ...document, jobs });
    if (jobs.length > Math.max(JOB_LIMITS.jobs, document.jobs.length) || data.length > MAX_CRON_BYTES) {
      throw new FleetError('invalid', `${name} has room for ${JOB_LIMITS.jobs} jobs. Remove one first.`);
    }
    return { path: CRON_PATH, data, base: present && sha256Of(present) };
  };

  const save = async (boardId: string, revision: Revision): Promise<EditOutcome> => {
    const member = await editor.open(boardId);
    const { base, ...change } = await revise(boardId, revision);
    return editor.change(member, change, 'app', base);
  };

  const changeJob = (
    boardId: string,
    id: string,
    change: (job: Job, zone: Zone) => Job[],
  ): Promise<EditOutcome> =>
    save(boardId, (entries, zone) => {
      const job = entries.filter(isJob).find((each) => each.id === id);
      if (!job) throw new FleetError('not-found', `${fleet.get(boardId).record.name} has no job ${id}.`);
      return entries.flatMap((entry) => (entry === job ? change(job, zone) : [entry]));
    });

  return {
    'schedule.get': ({ boardId }) =>
      describeSchedule(services, fleet.get(boardId), (path) => editor.latest(boardId, path)),
    'schedule.save': async (input) => {
      const { boardId } = input;
      let { id = '' } = input;
      const outcome = await (id
        ? changeJob(boardId, id, (job, zone) => [composeJob(input, job, zone)])
        : save(boardId, (entries, zone) => {
            const job = composeJob(input, undefined, zone);
            id = job.id;
            return [...entries, job];
          }));
      return { ...outcome, id };
    },
    'schedule.pause': ({ boardId, id, paused }) =>
      changeJob(boardId, id, (job, zone) => {
        if (paused) return [{ ...job, enabled: false }];
        return [job.enabled === false ? startAfresh({ ...job, enabled: true }, zone) : job];
      }),
    'schedule.remove': ({ boardId, id }) => changeJob(boardId, id, () => []),
    'schedule.send': async ({ fromId, boardIds, heartbeat, dryRun }) => {
      const { name } = fleet.get(fromId).record;
      const jobs = requireCron(await editor.latest(fromId, CRON_PATH), name)
        .jobs.filter(isJob)
        .filter((job) => job.kind === 'every' || (job.at_epoch ?? 0) * 1000 > Date.now());
      const checklist = heartbeat ? await editor.latest(fromId, HEARTBEAT_PATH) : null;
      if (jobs.length === 0 && !checklist)
        throw new FleetError('not-found', `${name} has no schedule to send.`);
      const addJobs: Revision = (entries, zone) => [
        ...entries.filter((entry) => !jobs.some(({ id }) => isJob(entry) && entry.id === id)),
        ...jobs.map((job) => startAfresh({ ...job, last_run: 0 }, zone)),
      ];
      return editor.applyToEach(
        boardIds.filter((id) => id !== fromId),
        async (boardId) => [
          ...(jobs.length > 0 ? [await revise(boardId, addJobs)] : []),
          ...(checklist ? [{ path: HEARTBEAT_PATH, data: checklist }] : []),
        ],
        { author: 'copy', dryRun, keepJobsRunning: true },
      );
    },
  };
}
