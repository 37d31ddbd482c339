import { APP_CHAT_ID, CHANNELS, type Channel } from './sessions.ts';

export const CRON_PATH = 'cron.json';
export const MAX_CRON_BYTES = 64 * 1024;
/** For new jobs. A file that was written otherwise may go past them. */
export const JOB_LIMITS = { jobs: 32, nameBytes: 96, messageBytes: 1024 };

export const HEARTBEAT_PATH = 'HEARTBEAT.md';
export const HEARTBEAT_CHAT_ID = 'heartbeat';
/** A blank line, a heading or a ticked box. */
const NOT_A_TASK = /^(?:$|#|[-*] \[x\])/i;

/** A job as stock stores it in cron.json. Times are epoch seconds, and 0 is none. Other fields may be present. */
export interface Job {
  id: string;
  name: string;
  enabled?: boolean;
  kind: 'every' | 'at';
  interval_s?: number;
  at_epoch?: number;
  message: string;
  channel?: Channel;
  chat_id?: string;
  last_run?: number;
  next_run?: number;
  delete_after_run?: boolean;
  /** Ours: the `HH:MM` on the board's wall clock that a job of whole days keeps to. */
  local_time?: string;
}

const TIME_OF_DAY = /^([01]?\d|2[0-3]):([0-5]\d)$/;
/** The end of the year 9999. Anything later is milliseconds by mistake. */
export const LAST_EPOCH = 253_402_300_799;

/** Seconds since midnight, or null if the text is not `HH:MM`. */
export function parseTimeOfDay(text: string): number | null {
  const match = TIME_OF_DAY.exec(text);
  return match && Number(match[1]) * 3600 + Number(match[2]) * 60;
}

/** Why an entry of cron.json cannot run, or null if it is a `Job`. */
export function findFault(entry: unknown): string | null {
  if (typeof entry !== 'object' || entry === null) return 'it is not an object';
  const job: Partial<Record<keyof Job, unknown>> = entry;
  const optional = (field: keyof Job, test: (value: unknown) => boolean): boolean =>
    job[field] === undefined || test(job[field]);
  const isTime = (value: unknown): value is number =>
    typeof value === 'number' && value >= 0 && value <= LAST_EPOCH;

  for (const field of ['id', 'name', 'message'] as const) {
    if (typeof job[field] !== 'string') return `"${field}" must be text`;
  }
  if (job.kind !== 'every' && job.kind !== 'at') return '"kind" must be "every" or "at"';
  const when = job.kind === 'every' ? 'interval_s' : 'at_epoch';
  if (!isTime(job[when]) || job[when] === 0) return `"${when}" must be a number of seconds above 0`;
  for (const field of ['last_run', 'next_run'] as const) {
    if (!optional(field, isTime)) return `"${field}" must be a time in epoch seconds`;
  }
  for (const field of ['enabled', 'delete_after_run'] as const) {
    if (!optional(field, (value) => typeof value === 'boolean')) return `"${field}" must be true or false`;
  }
  if (!optional('channel', (value) => CHANNELS.includes(value as Channel))) {
    return `"channel" must be one of ${CHANNELS.join(', ')}`;
  }
  if (!optional('chat_id', (value) => typeof value === 'string')) return '"chat_id" must be text, in quotes';
  if (!optional('local_time', (value) => typeof value === 'string' && parseTimeOfDay(value) !== null)) {
    return '"local_time" must be like "08:00"';
  }
  return null;
}

/** The chat that hears of the job, with stock's defaults. */
export function chatOf({ channel = 'system', chat_id: chatId }: Job): { channel: Channel; chatId: string } {
  if (chatId && chatId !== 'cron') return { channel, chatId };
  // Stock notes no chat for a job asked for on Feishu, and runs it unheard. No allow-list can hold that id.
  if (channel === 'feishu' || channel === 'telegram') return { channel: 'app', chatId: APP_CHAT_ID };
  return { channel, chatId: 'cron' };
}

/** In the text of HEARTBEAT.md. */
export function countTasks(checklist: string): number {
  return checklist.split(/[\r\n]/).filter((line) => !NOT_A_TASK.test(line.trim())).length;
}
