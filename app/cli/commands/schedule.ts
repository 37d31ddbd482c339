import type { Command } from 'commander';
import type { FleetClient } from '../../api/client.ts';
import { FleetError } from '../../api/errors.ts';
import type { JobTiming, Schedule, ScheduledJob } from '../../api/memory-records.ts';
import type { Board } from '../../api/records.ts';
import { BOARD_HELP, BOARDS_HELP, selectBoards, selectSynced } from '../boards.ts';
import { answerOutcome, DRY_RUN_HELP, formatTurns, openBoard, runPlan } from '../changes.ts';
import { answer, connect } from '../session.ts';
import { counted, formatTime, oneLine, table } from '../text.ts';
import { formatInterval, parseInterval, parseSpan } from '../time.ts';

const JOB_HELP = "a job's id or name";
const DAY_SECONDS = 86_400;

interface JobOptions {
  every?: number;
  time?: string;
  at?: number;
  channel?: string;
  chat?: string;
}

export function addSchedule(program: Command): void {
  const command = program
    .command('schedule')
    .usage('[options] ls|add|set|…')
    .description("Show and change a board's timed jobs");

  command
    .command('ls', { isDefault: true })
    .description('List the jobs and the heartbeat, with their last and next runs')
    .argument('<board>', BOARD_HELP)
    .action(async (selector: string) => {
      const client = await connect(command);
      const schedule = await client.call('schedule.get', {
        boardId: (await selectSynced(client, selector)).id,
      });
      answer(command, schedule, describeSchedule(schedule));
    });

  command
    .command('set')
    .alias('add')
    .description('Add a job, or change the one of that name')
    .argument('<board>', BOARD_HELP)
    .argument('<job>', JOB_HELP)
    .argument('[message]', 'what the agent is told when the job is due')
    .option('--every <interval>', 'such as 30m, 2h or 1d', parseInterval)
    .option('--time <HH:MM>', "each day, or each --every, at this time on the board's clock")
    .option(
      '--at <time>',
      'once, such as "2026-03-18 14:05" on this computer\'s clock',
      (text) => parseSpan(text).first,
    )
    .option(
      '--channel <name>',
      'where the reply goes: app (the default), telegram, feishu, websocket or system',
    )
    .option('--chat <id>', 'the chat on that channel')
    .action(async (selector: string, typed: string, message: string | undefined, options: JobOptions) => {
      const [client, board] = await openBoard(command, selector);
      const old = await findJob(client, board, typed);
      const timing = timingOf(options) ?? old?.timing;
      if (!timing) throw new FleetError('usage', 'A new job needs --every, --time or --at.');
      const outcome = await client.call('schedule.save', {
        ...{ boardId: board.id, id: old?.id, name: old?.name ?? typed, timing },
        message: message ?? old?.message ?? '',
        channel: options.channel ?? old?.channel ?? 'app',
        chatId: options.chat ?? (options.channel ? undefined : old?.chatId) ?? '',
      });
      const { turnsPerDay } = await client.call('schedule.get', { boardId: board.id });
      answerOutcome(
        command,
        board,
        outcome,
        `Saved. The schedule of ${board.name} costs ${formatTurns(turnsPerDay)}.`,
      );
    });

  const verbs = {
    pause: 'Pause a job',
    resume: 'Let a paused job run again, counting from now',
    rm: 'Remove a job',
  };
  for (const [verb, description] of Object.entries(verbs)) {
    command
      .command(verb)
      .description(description)
      .argument('<board>', BOARD_HELP)
      .argument('<job>', JOB_HELP)
      .action(async (selector: string, typed: string) => {
        const [client, board] = await openBoard(command, selector);
        const job = { boardId: board.id, id: (await findJob(client, board, typed))?.id ?? typed };
        const outcome = await (verb === 'rm'
          ? client.call('schedule.remove', job)
          : client.call('schedule.pause', { ...job, paused: verb === 'pause' }));
        answerOutcome(command, board, outcome, 'Done.');
      });
  }

  const send = command
    .command('send')
    .description("Add one board's jobs to others, after showing the turns a day that they cost")
    .argument('<board>', BOARD_HELP)
    .argument('<boards>', BOARDS_HELP)
    .option('--heartbeat', 'replace their HEARTBEAT.md too')
    .option('--dry-run', DRY_RUN_HELP)
    .action(async (from: string, selector: string, { heartbeat = false }: { heartbeat?: boolean }) => {
      const client = await connect(command);
      const fromId = (await selectSynced(client, from)).id;
      const boards = await selectBoards(client, selector, 'tried');
      const boardIds = boards.map(({ id }) => id);
      await runPlan(send, boards, (dryRun) =>
        client.call('schedule.send', { fromId, boardIds, heartbeat, dryRun }),
      );
    });
}

async function findJob(client: FleetClient, board: Board, typed: string): Promise<ScheduledJob | undefined> {
  if (board.capabilities.includes('files')) await client.call('files.sync', { boardId: board.id });
  const { jobs } = await client.call('schedule.get', { boardId: board.id });
  const [job, other] = jobs.filter(({ id, name }) => id === typed || name === typed.trim());
  if (other) throw new FleetError('usage', `Several jobs are called "${typed}". Give the id of one.`);
  return job;
}

function timingOf({ every, time, at }: JobOptions): JobTiming | undefined {
  const repeats = every !== undefined || time !== undefined;
  if (repeats && at !== undefined)
    throw new FleetError('usage', '--at runs a job once, so it takes no --every or --time.');
  if (repeats) return { kind: 'every', seconds: every ?? DAY_SECONDS, localTime: time ?? null };
  return at === undefined ? undefined : { kind: 'at', at };
}

function describeSchedule({ jobs, heartbeat, problems, turnsPerDay }: Schedule): string[] {
  const rows = jobs.map(({ id, name, timing, paused, lastRun, nextRun, message }) => [
    ...[id, name],
    timing.kind === 'at'
      ? 'once'
      : `every ${formatInterval(timing.seconds)}${timing.localTime ? ` at ${timing.localTime}` : ''}`,
    ...[formatTime(lastRun), paused ? 'paused' : formatTime(nextRun), message],
  ]);
  if (heartbeat.tasks > 0) {
    const { minutes, lastRun, nextRun, tasks } = heartbeat;
    const when = minutes > 0 ? `every ${formatInterval(minutes * 60)}` : 'off';
    rows.push(['', 'HEARTBEAT.md', when, formatTime(lastRun), formatTime(nextRun), counted(tasks, 'task')]);
  }
  const listed = table([['ID', 'NAME', 'WHEN', 'LAST RUN', 'NEXT RUN', 'MESSAGE'], ...rows]);
  return [
    ...(rows.length > 0 ? [...listed, `About ${formatTurns(turnsPerDay)}.`] : ['Nothing is scheduled.']),
    ...problems.map(oneLine),
  ];
}
