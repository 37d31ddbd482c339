import { MAX_CHAT_BYTES } from '../../protocol/constants.ts';
import { BoardError } from '../../protocol/errors.ts';
import type { TurnEvent, TurnOutcome } from '../../protocol/records.ts';
import { sessionPath, type Channel } from '../../protocol/sessions.ts';
import { utf8Length } from '../../protocol/utf8-length.ts';
import { Cancellation } from '../board/cancellation.ts';
import { randomHex } from '../board/crypto.ts';
import { requireChatId } from '../sessions/sessions.ts';
import { relieveFlash, trimSynced } from '../sessions/trim.ts';
import type { Agent, Message, TurnListener } from './agent.ts';
import { Ledger, type Accepted } from './ledger.ts';
import type { Kit } from './loop.ts';
import { Outcomes } from './outcomes.ts';
import { runTurn } from './turn.ts';

/** The running turn included. */
const MAX_TURNS = 16;
const MAX_QUEUED_CHARACTERS = 64 * 1024;
/** How long turns from before a reboot wait for Wi-Fi, rather than fail for the lack of it. */
const NETWORK_WAIT_MS = 60_000;

const CUT_OFF =
  'The board restarted before it had answered. Part of the request may have been carried out, and it will not be run again.';

interface Turn {
  message: Accepted;
  listener: TurnListener | null;
  /** It is from before a reboot. */
  resumed?: true;
  /** Set once it runs. */
  cancellation?: Cancellation;
}

/** Runs accepted messages one at a time, in order. */
export class TurnQueue {
  readonly #kit: Kit;
  readonly #ledger: Ledger;
  readonly #outcomes = new Outcomes();
  #turns: Turn[] = [];

  constructor(kit: Kit) {
    const { timers, events } = kit.board;
    this.#kit = kit;
    this.#ledger = new Ledger(kit.board);
    for (const { message, started, reply } of this.#ledger.recover()) {
      // It counts as running until the channels have had their chance to call `resume`.
      const turn: Turn = {
        message,
        listener: null,
        resumed: true,
        ...(started && { cancellation: new Cancellation() }),
      };
      this.#turns.push(turn);
      if (started) timers.after(0, () => this.#report(turn, reply));
    }
    if (this.#turns.length === 0) return;
    timers.after(0, () => this.#runNext());
    timers.after(NETWORK_WAIT_MS, () => this.#runNext());
    events.on('network-up', () => this.#runNext());
  }

  submit(given: Message, listener: TurnListener): ReturnType<Agent['submit']> {
    const { board } = this.#kit;
    const message: Accepted = {
      ...given,
      turnId: given.turnId ?? randomHex(board.host, 8),
      text: given.text.toWellFormed(),
      sentAt: given.sentAt ?? (board.clock.now() || undefined),
    };
    requireChatId(message);
    requireText(message.text);
    if (this.outcome(message.turnId).type !== 'unknown') return 'duplicate';
    const queued = this.#turns.reduce((sum, turn) => sum + turn.message.text.length, message.text.length);
    if (this.#turns.length >= MAX_TURNS || queued > MAX_QUEUED_CHARACTERS) return 'busy';
    const busy = this.#busyPaths();
    if (!busy.includes(sessionPath(message))) trimSynced(board, sessionPath(message));
    relieveFlash(board, busy);
    this.#ledger.accept(message);
    this.#turns.push({ message, listener });
    board.timers.after(0, () => this.#runNext());
    return 'accepted';
  }

  resume(channel: Channel, listenerFor: (message: Message) => TurnListener): void {
    for (const turn of this.#turns) {
      if (turn.message.channel === channel) turn.listener ??= listenerFor(turn.message);
    }
  }

  stop(turnId: string): void {
    const turn = this.#find(turnId);
    if (turn?.cancellation) turn.cancellation.cancel();
    else if (turn) this.#end(turn, { type: 'stopped', usage: { input: 0, output: 0 } });
  }

  /** Stops every turn of the chat that this file holds. */
  stopSession(path: string): void {
    for (const { message } of this.#turns) if (sessionPath(message) === path) this.stop(message.turnId);
  }

  outcome(turnId: string): TurnOutcome | { type: 'running' | 'unknown' } {
    return this.#outcomes.get(turnId) ?? { type: this.#find(turnId) ? 'running' : 'unknown' };
  }

  /** Ends a turn that was running when the board went down. Its tokens were not counted. */
  #report(turn: Turn, reply: string | undefined): void {
    const { log, inbox } = this.#kit.board;
    const { channel, chatId } = turn.message;
    const usage = { input: 0, output: 0 };
    if (reply !== undefined) return this.#end(turn, { type: 'done', reply, usage });
    log.warn('agent', `Turn cut off by a restart (${channel})`);
    inbox.notice(`A turn in the ${channel} chat ${chatId} was cut off. ${CUT_OFF}`);
    this.#end(turn, { type: 'failed', message: CUT_OFF, usage });
  }

  #find(turnId: string): Turn | undefined {
    return this.#turns.find(({ message }) => message.turnId === turnId);
  }

  /** The ledger points into these files, so they cannot be trimmed. */
  #busyPaths(): string[] {
    return this.#turns.map(({ message }) => sessionPath(message));
  }

  #runNext(): void {
    const { reboot, log, host } = this.#kit.board;
    const [turn] = this.#turns;
    if (!turn || turn.cancellation || reboot.pending) return;
    if (host.system.uptimeMs() < NETWORK_WAIT_MS && turn.resumed && !host.network.status().connected) return;
    turn.cancellation = new Cancellation();
    const release = reboot.hold();
    const run = {
      message: turn.message,
      cancellation: turn.cancellation,
      usage: { input: 0, output: 0 },
      emit: (event: TurnEvent) => this.#tell(turn, event),
    };
    const open = this.#turns.map(({ message }) => message.turnId);
    const ending = runTurn(this.#kit, this.#ledger, run, open).then((outcome) => this.#end(turn, outcome));
    log.background('agent', ending.finally(release));
  }

  #end(turn: Turn, outcome: TurnOutcome): void {
    this.#turns = this.#turns.filter((other) => other !== turn);
    this.#outcomes.add(turn.message.turnId, outcome);
    this.#tell(turn, outcome);
    this.#ledger.end(turn.message.turnId);
    this.#kit.board.timers.after(0, () => this.#runNext());
  }

  #tell({ listener }: Turn, event: TurnEvent): void {
    try {
      listener?.(event);
    } catch (error) {
      this.#kit.board.log.fault('agent', error);
    }
  }
}

function requireText(text: string): void {
  if (!text.trim()) throw new BoardError('invalid', 'The message is empty.');
  const size = utf8Length(text);
  if (size > MAX_CHAT_BYTES) {
    throw new BoardError('invalid', `The message is ${size} bytes long, and the limit is ${MAX_CHAT_BYTES}.`);
  }
}
