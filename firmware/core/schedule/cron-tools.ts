import { BoardError } from '../../protocol/errors.ts';
import { CHANNELS } from '../../protocol/sessions.ts';
import type { Chat, Tool, ToolContext, ToolInput } from '../agent/agent.ts';
import type { Board } from '../board/board.ts';
import { randomHex } from '../board/crypto.ts';
import type { Channels } from '../channels/start.ts';
import { requireChatId } from '../sessions/sessions.ts';
import { readJob } from './cron-input.ts';
import type { Cron } from './cron.ts';
import { chatOf, HEARTBEAT_CHAT_ID, type Job, JOB_LIMITS } from '../../protocol/job.ts';

/** The results are stock's, word for word, as scripts read them from the console. */
export function cronTools(board: Board, cron: Cron, channels: Channels): Tool[] {
  return [addTool(board, cron, channels), listTool(cron), removeTool(cron)];
}

function addTool(board: Board, cron: Cron, channels: Channels): Tool {
  function plan(input: ToolInput, { chat }: ToolContext): Job & { next_run: number } {
    cron.file.requireSound();
    const now = cron.now();
    if (now === 0)
      throw new BoardError('unavailable', 'the board does not know the time yet; try again shortly');
    const job = { id: randomHex(board.host, 4), ...readJob(input, chat, now, cron.zone) };
    const target = chatOf(job);
    requireChatId(target);
    if (!channels.mayWriteTo(target)) {
      throw new BoardError('invalid', `chat ${target.chatId} is not in ${target.channel}.allow`);
    }
    if (cron.file.jobs.length >= JOB_LIMITS.jobs) {
      throw new BoardError(
        'storage-full',
        `failed to add job (the board holds ${JOB_LIMITS.jobs}; remove one first)`,
      );
    }
    return job;
  }

  return {
    name: 'cron_add',
    description:
      'Schedule a job: when it is due, you get its message and your reply goes to this chat. Give the (first) time as one of delay_s, local_time or at_epoch. For "every day at 8": every, interval_s 86400, local_time "08:00".',
    fields: {
      name: { type: 'string', description: 'A short name' },
      schedule_type: { type: 'string', description: 'every: recurring; at: once', enum: ['every', 'at'] },
      message: {
        type: 'string',
        description: 'What to do then, such as "Tell the user now that the tea is ready"',
      },
      interval_s: { type: 'integer', description: 'For every: seconds between runs, 60 or more' },
      delay_s: { type: 'integer', description: 'Seconds from now' },
      local_time: { type: 'string', description: "HH:MM or YYYY-MM-DD HH:MM, in the board's time zone" },
      at_epoch: { type: 'integer', description: 'Unix time in seconds' },
      channel: { type: 'string', description: 'Omit for this chat', enum: [...CHANNELS] },
      chat_id: { type: 'string', description: 'Omit for this chat' },
      delete_after_run: { type: 'boolean', description: 'For at; true by default' },
    },
    required: ['name', 'schedule_type', 'message'],
    // A job's turn sees its chat's history, and its message stands there as that person's words.
    intrudes(input, { chat }) {
      if (!chat || speaksForOwner(chat)) return false;
      const { channel, chatId } = chatOf(plan(input, { chat }));
      return channel !== 'system' && (channel !== chat.channel || chatId !== chat.chatId);
    },
    guarded(input, context) {
      const job = plan(input, context);
      const { date, time } = board.clock.local(job.next_run * 1000);
      const repeats = job.interval_s ? ` and then every ${job.interval_s} s` : '';
      return `add the job ${JSON.stringify(job.name)} for ${addressOf(job)}, at ${date} ${time}${repeats}: ${JSON.stringify(job.message)}`;
    },
    run(input, context) {
      const job = plan(input, context);
      cron.file.add(job);
      const { name, id, interval_s: interval, next_run: first } = job;
      return interval
        ? `OK: Added recurring job '${name}' (id=${id}), runs every ${interval} seconds. Next run at epoch ${first}.`
        : `OK: Added one-shot job '${name}' (id=${id}), fires at epoch ${first}.${job.delete_after_run ? ' Will be deleted after firing.' : ''}`;
    },
  };
}

function speaksForOwner({ channel, chatId }: Chat): boolean {
  return channel === 'app' || channel === 'console' || (channel === 'system' && chatId === HEARTBEAT_CHAT_ID);
}

function listTool(cron: Cron): Tool {
  function describe(job: Job, index: number): string {
    const state = job.enabled === false ? 'disabled' : 'enabled';
    const next = (cron.now() === 0 ? null : cron.dueAt(job)) ?? job.next_run ?? 0;
    const when =
      job.kind === 'every'
        ? `every ${job.interval_s ?? 0}s, ${state}, next=${next}`
        : `at ${job.at_epoch ?? 0}, ${state}`;
    const deletes = job.kind === 'at' && job.delete_after_run ? ' (auto-delete)' : '';
    return `  ${index + 1}. [${job.id}] "${job.name}" — ${when}, last=${job.last_run ?? 0}, ch=${addressOf(job)}${deletes}`;
  }

  return {
    name: 'cron_list',
    description: 'List the scheduled jobs, with their ids.',
    fields: {},
    required: [],
    run() {
      cron.file.requireSound();
      const { jobs } = cron.file;
      return jobs.length === 0
        ? 'No cron jobs scheduled.'
        : [`Scheduled jobs (${jobs.length}):`, ...jobs.map(describe)].join('\n');
    },
  };
}

function removeTool(cron: Cron): Tool {
  function find({ job_id: id }: ToolInput): Job {
    cron.file.requireSound();
    if (typeof id !== 'string') throw new BoardError('invalid', "missing 'job_id' field");
    const job = cron.file.jobs.find((candidate) => candidate.id === id);
    if (!job) throw new BoardError('not-found', `job '${id}' not found`);
    return job;
  }

  return {
    name: 'cron_remove',
    description: 'Remove a scheduled job.',
    fields: { job_id: { type: 'string', description: 'From cron_list' } },
    required: ['job_id'],
    guarded: (input) => `remove the job ${JSON.stringify(find(input).name)}`,
    run(input) {
      const job = find(input);
      cron.file.remove(job);
      return `OK: Removed cron job ${job.id}`;
    },
  };
}

function addressOf(job: Job): string {
  const { channel, chatId } = chatOf(job);
  return `${channel}:${chatId}`;
}
