import { countTasks, HEARTBEAT_CHAT_ID, HEARTBEAT_PATH as PATH } from '../../protocol/job.ts';
import type { Agent, TurnListener } from '../agent/agent.ts';
import type { Board } from '../board/board.ts';
import type { Stop } from '../board/events.ts';
import { messageOf } from '../board/text.ts';
import { isOutcome } from '../channels/replies.ts';

/** More than the model can be shown of it. */
const SEARCHED_BYTES = 64 * 1024;
const IDLE_ANSWER = 'HEARTBEAT_OK';
const PROMPT = `Read /spiffs/${PATH} and do whatever in it is due now. If nothing needs doing, answer only ${IDLE_ANSWER}.`;
const RETRY_MS = 5000;

/** Has the agent look at HEARTBEAT.md now and then. It holds a timer only while that file exists. */
export class Heartbeat {
  readonly #board: Board;
  readonly #agent: Agent;
  #stopTimer: Stop | null = null;
  #running = false;

  constructor(board: Board, agent: Agent) {
    this.#board = board;
    this.#agent = agent;
    board.settings.watch(['heartbeat.'], () => this.#schedule());
    board.events.on('file-changed', ({ path }) => {
      // An edit must not put off a check that is already counting down.
      if (path === PATH && !this.#stopTimer) this.#schedule();
    });
    this.#schedule();
  }

  /** False if the file holds no task, in which case no model is called. */
  trigger(): boolean {
    if (!this.#hasTask()) return false;
    if (this.#running) return true;
    const message = { channel: 'system', chatId: HEARTBEAT_CHAT_ID, text: PROMPT, unattended: true } as const;
    try {
      this.#running =
        this.#agent.submit({ ...message, sentAt: this.#board.clock.now() || undefined }, this.listener) ===
        'accepted';
    } catch (error) {
      this.#board.inbox.notice(`The heartbeat did not run. ${messageOf(error)}`);
    }
    return true;
  }

  readonly listener: TurnListener = (event) => {
    if (isOutcome(event)) this.#running = false;
    if (event.type === 'failed') this.#board.inbox.notice(`The heartbeat failed. ${event.message}`);
    if (event.type === 'done' && !event.reply.includes(IDLE_ANSWER)) {
      this.#board.inbox.notice(`Heartbeat: ${event.reply}`);
    }
  };

  #hasTask(): boolean {
    const { files, host } = this.#board;
    if (files.size(PATH) === null) return false;
    return countTasks(host.utf8.decode(files.read(PATH, 0, SEARCHED_BYTES))) > 0;
  }

  #schedule(waitMs = this.#board.settings.number('heartbeat.minutes') * 60_000): void {
    const { files, timers, clock, host } = this.#board;
    this.#stopTimer?.();
    this.#stopTimer = null;
    if (waitMs === 0 || files.size(PATH) === null) return;
    this.#stopTimer = timers.after(waitMs, () => {
      if (clock.now() === 0 || !host.network.status().connected) return this.#schedule(RETRY_MS);
      this.#schedule();
      this.trigger();
    });
  }
}
