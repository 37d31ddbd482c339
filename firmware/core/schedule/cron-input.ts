import { BoardError } from '../../protocol/errors.ts';
import { CHANNELS } from '../../protocol/sessions.ts';
import type { Chat, ToolInput } from '../agent/agent.ts';
import * as check from '../board/checks.ts';
import { JOB_LIMITS, LAST_EPOCH, parseTimeOfDay, type Job } from '../../protocol/job.ts';
import { DAY, fromWallClock, nextTimeOfDay, SHORTEST_INTERVAL, type Zone } from '../../protocol/timing.ts';

const MAX_CHAT_ID_BYTES = 95;
const LONGEST_SPAN = 3660 * DAY;

/** Models fill the fields that they do not use with null, 0 or nothing. */
const isGiven = (value: unknown): boolean =>
  value !== undefined && value !== null && value !== '' && value !== 0;

/** The job that a call of `cron_add` describes, less its id. Throws `invalid`. */
export function readJob(
  input: ToolInput,
  turn: Chat | null,
  now: number,
  zone: Zone,
): Omit<Job, 'id'> & { next_run: number } {
  const name = check.text(JOB_LIMITS.nameBytes)(input.name, 'name');
  const message = check.text(JOB_LIMITS.messageBytes)(input.message, 'message');
  const kind = input.schedule_type;
  if (kind !== 'every' && kind !== 'at')
    throw new BoardError('invalid', "schedule_type must be 'every' or 'at'");
  const first = readFirstRun(input, now, zone);
  const { channel, chatId } = readChat(input, turn);
  const rest = { message, channel, chat_id: chatId, last_run: 0 };

  if (kind === 'at') {
    if (first === null) throw new BoardError('invalid', "'at' needs delay_s, local_time or at_epoch");
    const deletes = check.boolean(input.delete_after_run ?? true, 'delete_after_run');
    return {
      name,
      enabled: true,
      kind,
      at_epoch: first,
      ...rest,
      next_run: first,
      delete_after_run: deletes,
    };
  }
  const interval = check.integer(SHORTEST_INTERVAL, LONGEST_SPAN)(input.interval_s, 'interval_s');
  const keepsTime = typeof input.local_time === 'string' && input.local_time !== '' && interval % DAY === 0;
  return {
    name,
    enabled: true,
    kind,
    interval_s: interval,
    ...rest,
    next_run: first ?? now + interval,
    delete_after_run: false,
    ...(keepsTime && { local_time: readLocalTime(input.local_time).time }),
  };
}

function readFirstRun(input: ToolInput, now: number, zone: Zone): number | null {
  const [field, other] = ['at_epoch', 'delay_s', 'local_time'].filter((key) => isGiven(input[key]));
  if (field === undefined) return null;
  if (other !== undefined) throw new BoardError('invalid', `give ${field} or ${other}, not both`);
  if (field === 'delay_s') return now + check.integer(1, LONGEST_SPAN)(input.delay_s, field);
  if (field === 'at_epoch') {
    const epoch = check.integer(1, LAST_EPOCH)(input.at_epoch, field);
    if (epoch <= now) throw new BoardError('invalid', `at_epoch ${epoch} is in the past (now=${now})`);
    return epoch;
  }
  const { midnight, timeOfDay } = readLocalTime(input.local_time);
  const epoch =
    midnight === null ? nextTimeOfDay(timeOfDay, now, zone) : fromWallClock(midnight + timeOfDay, zone);
  if (epoch <= now) throw new BoardError('invalid', 'local_time is in the past');
  return epoch;
}

function readLocalTime(value: unknown): { midnight: number | null; time: string; timeOfDay: number } {
  const [, date, time = ''] =
    /^(?:(\d{4}-\d\d-\d\d)[ T])?(\d?\d:\d\d)(?::00)?$/.exec(typeof value === 'string' ? value.trim() : '') ??
    [];
  const timeOfDay = parseTimeOfDay(time);
  const midnight = date === undefined ? null : Date.parse(date) / 1000;
  // Date.parse turns 30 February into a day in March.
  const isRealDate = midnight === null || new Date(midnight * 1000).getUTCDate() === Number(date?.slice(8));
  if (timeOfDay === null || !isRealDate) {
    throw new BoardError('invalid', 'local_time must be a real time, as "HH:MM" or "YYYY-MM-DD HH:MM"');
  }
  return { midnight, time, timeOfDay };
}

function readChat(input: ToolInput, turn: Chat | null): Chat {
  const channel = isGiven(input.channel)
    ? check.oneOf(...CHANNELS)(input.channel, 'channel')
    : (turn?.channel ?? 'system');
  if (channel === 'system') return { channel, chatId: 'cron' };
  if (isGiven(input.chat_id)) {
    const chatId = typeof input.chat_id === 'number' ? String(input.chat_id) : input.chat_id;
    return { channel, chatId: check.text(MAX_CHAT_ID_BYTES)(chatId, 'chat_id') };
  }
  if (channel !== turn?.channel) throw new BoardError('invalid', `a job on ${channel} needs a chat_id`);
  return turn;
}
