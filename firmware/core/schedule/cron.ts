import type { Agent, Message } from '../agent/agent.ts';
import type { Board } from '../board/board.ts';
import type { Stop } from '../board/events.ts';
import { messageOf } from '../board/text.ts';
import { isOutcome } from '../channels/replies.ts';
import type { Channels } from '../channels/start.ts';
import { CronFile } from './cron-file.ts';
import { chatOf, type Job } from '../../protocol/job.ts';
import { dueAt, runAfter, type Zone } from '../../protocol/timing.ts';

/** SNTP sets and corrects the clock without an event, so no wait is longer. */
const LONGEST_WAIT_MS = 60_000;
const RETRY_MS = 5000;
/** In seconds. A job that runs each minute would otherwise flood its chat once the daily cap is reached. */
const FAILURE_QUIET_TIME = 3600;

/** Starts a turn for each job that is due. It holds a timer only while some job is enabled. */
export class Cron {
  readonly file: CronFile;
  readonly zone: Zone;
  readonly #board: Board;
  readonly #agent: Agent;
  readonly #channels: Channels;
  readonly #running = new Set<string>();
  /** When each job was first seen, which starts the count of one that was written without `next_run`. */
  readonly #firstSeen = new WeakMap<Job, number>();
  readonly #failureToldAt = new Map<string, number>();
  readonly #reportedChats = new Set<string>();
  #stopTimer: Stop | null = null;

  constructor(board: Board, agent: Agent, channels: Channels) {
    this.#board = board;
    this.#agent = agent;
    this.#channels = channels;
    this.zone = (epoch) => board.clock.utcOffset(epoch * 1000) * 60;
    const checkSoon = (): void => this.#checkAfter(0);
    this.file = new CronFile(board, checkSoon);
    board.events.on('clock-set', checkSoon);
    board.events.on('network-up', checkSoon);
    board.settings.watch(['timezone', 'telegram.allow', 'feishu.allow'], checkSoon);
    this.check();
  }

  /** Epoch seconds, or 0 while the clock is unset. */
  now(): number {
    return Math.floor(this.#board.clock.now() / 1000);
  }

  /** Null if never. Needs a valid clock. */
  dueAt(job: Job): number | null {
    const since = this.#firstSeen.get(job) ?? this.now();
    this.#firstSeen.set(job, since);
    return dueAt(job, since, this.zone);
  }

  check(): void {
    const jobs = this.file.jobs.filter((job) => job.enabled !== false && this.#hasAllowedChat(job));
    if (jobs.length === 0) return;
    const now = this.now();
    // Without a network the turn would only fail, and the job be spent.
    if (now === 0 || !this.#board.host.network.status().connected) return this.#checkAfter(RETRY_MS);

    const timetable = jobs
      .map((job) => ({ job, due: Math.floor(this.dueAt(job) ?? Infinity) }))
      .sort((a, b) => a.due - b.due);
    for (const { job, due } of timetable) {
      if (due > now) return this.#checkAfter(Math.min(due * 1000 - this.#board.clock.now(), LONGEST_WAIT_MS));
      // The turn is stored first. A power cut before the file is saved offers it again, and the agent knows its id.
      if (!this.#start(job, due)) return this.#checkAfter(RETRY_MS);
      this.file.recordRun(job, this.#afterRun(job, due, now));
    }
    this.#checkAfter(0);
  }

  /** A board fresh from stock has jobs but no allow-list. They stay due until the owner has made one. */
  #hasAllowedChat(job: Job): boolean {
    const chat = chatOf(job);
    if (this.#channels.mayWriteTo(chat)) return true;
    if (!this.#reportedChats.has(chat.chatId)) {
      this.#reportedChats.add(chat.chatId);
      this.#board.inbox.notice(
        `The jobs of chat ${chat.chatId}, such as "${job.name}", wait until it is in ${chat.channel}.allow.`,
      );
    }
    return false;
  }

  #checkAfter(ms: number): void {
    this.#stopTimer?.();
    this.#stopTimer = this.#board.timers.after(ms, () => this.check());
  }

  /** False if the agent has no room for the turn yet. */
  #start(job: Job, due: number): boolean {
    const { id, name } = job;
    if (this.#running.has(id)) return true;
    const message: Message = {
      ...chatOf(job),
      turnId: `cron-${due}-${id}`,
      text: job.message,
      unattended: true,
      sentAt: due * 1000,
    };
    try {
      const deliver = this.#channels.listenerFor(message);
      const verdict = this.#agent.submit(message, (event) => {
        if (isOutcome(event)) this.#running.delete(id);
        if (event.type === 'done') this.#failureToldAt.delete(id);
        if (event.type !== 'failed' || this.#shouldTellFailure(id, due)) deliver(event);
      });
      if (verdict === 'accepted') {
        this.#running.add(id);
        this.#board.log.info('cron', `Started job ${id}`);
      }
      return verdict !== 'busy';
    } catch (error) {
      this.#board.inbox.notice(`The job "${name}" did not run. ${messageOf(error)} It says: ${job.message}`);
      return true;
    }
  }

  #shouldTellFailure(id: string, due: number): boolean {
    for (const [other, toldAt] of this.#failureToldAt) {
      if (due - toldAt >= FAILURE_QUIET_TIME) this.#failureToldAt.delete(other);
    }
    if (this.#failureToldAt.has(id)) return false;
    this.#failureToldAt.set(id, due);
    return true;
  }

  #afterRun(job: Job, due: number, now: number): Job | null {
    if (job.kind === 'every') return { ...job, last_run: now, next_run: runAfter(job, due, now, this.zone) };
    return job.delete_after_run ? null : { ...job, enabled: false, last_run: now, next_run: 0 };
  }
}
