import { randomBytes } from 'node:crypto';
import { CHANNELS } from '../../../firmware/protocol/sessions.ts';
import { type Job, JOB_LIMITS, LAST_EPOCH, parseTimeOfDay } from '../../../firmware/protocol/job.ts';
import { DAY, dueAt, SHORTEST_INTERVAL, type Zone } from '../../../firmware/protocol/timing.ts';
import { FleetError } from '../../api/errors.ts';
import type { JobTiming } from '../../api/memory-records.ts';
import type { Params } from '../../api/methods.ts';

/** A job as the user has described it, over what is left of the `old` one. */
export function composeJob(input: Params<'schedule.save'>, old: Job | undefined, zone: Zone): Job {
  const name = requireText('name', input.name, JOB_LIMITS.nameBytes);
  const message = requireText('message', input.message, JOB_LIMITS.messageBytes);
  const channel = CHANNELS.find((each) => each === input.channel);
  if (!channel) throw new FleetError('invalid', `The channel must be one of ${CHANNELS.join(', ')}.`);
  const chatId = input.chatId.trim() || { app: 'main', system: 'cron' }[channel as string];
  if (!chatId) throw new FleetError('invalid', `A job that answers on ${channel} needs a chat id.`);
  const timing = timingFields(input.timing);
  const id = old?.id ?? randomBytes(4).toString('hex');
  const job: Job = { enabled: true, ...old, id, name, message, channel, chat_id: chatId, ...timing };
  const isRetimed = Object.entries(timing).some(([key, value]) => old?.[key as keyof Job] !== value);
  return isRetimed ? startAfresh(job, zone) : job;
}

/** Counts from now, so that a job which is resumed or sent does not run at once for the runs that it missed. */
export function startAfresh(job: Job, zone: Zone): Job {
  const now = Math.floor(Date.now() / 1000);
  const due = dueAt({ ...job, last_run: 0, next_run: 0 }, now, zone);
  if (due !== null && due < now) throw new FleetError('invalid', `The time of "${job.name}" has passed.`);
  return { ...job, next_run: due ?? 0 };
}

function timingFields(timing: JobTiming): Pick<Job, 'kind' | 'interval_s' | 'at_epoch' | 'local_time'> {
  const none = { interval_s: undefined, at_epoch: undefined, local_time: undefined };
  if (timing.kind === 'at') {
    if (timing.at / 1000 > LAST_EPOCH) throw new FleetError('invalid', 'That time is too far off.');
    return { ...none, kind: 'at', at_epoch: Math.floor(timing.at / 1000) };
  }
  const { seconds, localTime } = timing;
  if (seconds < SHORTEST_INTERVAL || seconds > 3660 * DAY) {
    throw new FleetError('invalid', 'A job runs at most once a minute, and at least once in ten years.');
  }
  if (localTime !== null && (seconds % DAY !== 0 || parseTimeOfDay(localTime) === null)) {
    throw new FleetError(
      'invalid',
      'A time of day is written like 08:00, and needs an interval of whole days.',
    );
  }
  return { ...none, kind: 'every', interval_s: seconds, local_time: localTime ?? undefined };
}

function requireText(what: string, typed: string, maxBytes: number): string {
  const text = typed.trim().toWellFormed();
  if (text !== '' && Buffer.byteLength(text) <= maxBytes) return text;
  throw new FleetError('invalid', `A job's ${what} has 1 to ${maxBytes} bytes.`);
}
