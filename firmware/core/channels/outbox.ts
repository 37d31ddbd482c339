import type { Board } from '../board/board.ts';
import { Saved } from '../board/saved.ts';
import { cutUtf8, messageOf } from '../board/text.ts';
import { findReply } from '../sessions/history.ts';
import { isAllowed } from './allow-list.ts';
import { backOffMs, isFinal, Refusal, SERVICE_TITLES, type Service } from './service.ts';

/** Counted apart, so that a flood of `busy` answers cannot keep out a reply. */
const MAX_REPLIES = 16;
const MAX_REMARKS = 8;
/** With the back-off, about six minutes. Time without a network does not count. */
const MAX_ATTEMPTS = 12;
/** What NVS keeps of the waiting texts, in all. A reply that is cut comes back from its chat's history. */
const SAVED_TEXT_BYTES = 1000;

interface Letter {
  chatId: string;
  text: string;
  turnId?: string;
  /** `text` is only the start, as NVS kept it. */
  cut?: true;
  /** Some of it may have arrived, so it is not sent again after a reboot. */
  underWay: boolean;
}

/** Sends a service's messages in order, and only to allowed chats. What it gives up goes to the inbox. */
export class Outbox {
  readonly #board: Board;
  readonly #service: Service;
  readonly #saved: Saved<Letter[]>;
  readonly #letters: Letter[];
  readonly #restoredTurns: (string | undefined)[];

  constructor(board: Board, service: Service) {
    this.#board = board;
    this.#service = service;
    this.#saved = new Saved(board.host, `out_${service.name}`);
    this.#letters = this.#saved.read() ?? [];
    this.#restoredTurns = this.#letters.map(({ turnId }) => turnId);
    if (this.#letters.length > 0) this.#startSending();
  }

  /** On return the message is in NVS. `turnId` names the turn that it ends, if any. */
  post(chatId: string, text: string, turnId?: string): void {
    // The agent repeats an outcome that a reboot may have kept from us.
    if (turnId !== undefined && this.#restoredTurns.includes(turnId)) return;
    const letter = { chatId, text, turnId, underWay: false };
    const room = turnId === undefined ? this.roomForRemarks() : MAX_REPLIES - this.#replies();
    if (room <= 0) return this.#report(letter, 'too many others are waiting');
    this.#letters.push(letter);
    this.#save();
    if (this.#letters.length === 1) this.#startSending();
  }

  /** How many more messages that end no turn can be queued. */
  roomForRemarks(): number {
    return MAX_REMARKS - (this.#letters.length - this.#replies());
  }

  /** One try, ahead of the queue. */
  async sendNow(chatId: string, text: string): Promise<void> {
    this.#requireAllowed(chatId);
    for (const step of this.#service.prepare(chatId, text)) await step();
  }

  #replies(): number {
    return this.#letters.filter(({ turnId }) => turnId !== undefined).length;
  }

  /** Not at once, so that the agent has closed the turn before its reply can arrive. */
  #startSending(): void {
    const { timers, log } = this.#board;
    timers.after(0, () => log.background(this.#service.name, this.#drain()));
  }

  async #drain(): Promise<void> {
    for (let letter = this.#letters[0]; letter; letter = this.#letters[0]) {
      try {
        if (letter.underWay) throw new Error('the board restarted while sending it');
        for (const step of this.#service.prepare(letter.chatId, this.#wholeText(letter)))
          await this.#persist(letter, step);
      } catch (error) {
        this.#report(letter, messageOf(error));
      }
      this.#letters.shift();
      this.#save();
    }
  }

  #wholeText({ chatId, text, turnId, cut }: Letter): string {
    if (!cut) return text;
    const reply = turnId && findReply(this.#board, { channel: this.#service.name, chatId }, turnId);
    return reply?.startsWith(text) ? reply : `${text}… [cut by a restart]`;
  }

  async #persist(letter: Letter, step: () => Promise<void>): Promise<void> {
    const { underWay } = letter;
    for (let attempt = 1; ; attempt++) {
      if (!this.#board.host.network.status().connected) await this.#waitForNetwork();
      this.#requireAllowed(letter.chatId);
      this.#mark(letter, true);
      try {
        await step();
        return;
      } catch (error) {
        if (isFinal(error) || attempt === MAX_ATTEMPTS) throw error;
        this.#mark(letter, underWay);
        this.#board.log.warn(this.#service.name, `Will send again: ${messageOf(error)}`);
        await this.#board.timers.sleep(backOffMs(attempt, error));
      }
    }
  }

  #waitForNetwork(): Promise<void> {
    return new Promise((resolve) => {
      const stop = this.#board.events.on('network-up', () => {
        stop();
        resolve();
      });
    });
  }

  #requireAllowed(chatId: string): void {
    const { name } = this.#service;
    if (!isAllowed(this.#board, name, chatId)) throw new Refusal(`the chat is not in ${name}.allow`, null);
  }

  #mark(letter: Letter, underWay: boolean): void {
    if (letter.underWay === underWay) return;
    letter.underWay = underWay;
    this.#save();
  }

  #save(): void {
    const share = SAVED_TEXT_BYTES / this.#letters.length;
    const letters = this.#letters.map((letter): Letter => {
      const start = cutUtf8(letter.text, share);
      return start === letter.text ? letter : { ...letter, text: start, cut: true };
    });
    try {
      this.#saved.write(letters.length > 0 ? letters : null);
    } catch (error) {
      this.#board.log.fault(this.#service.name, error);
    }
  }

  #report({ chatId, text }: Letter, cause: string): void {
    const { name } = this.#service;
    this.#board.log.error(name, `Gave up a message to ${chatId}: ${cause}`);
    this.#board.inbox.notice(
      `This may not have reached ${SERVICE_TITLES[name]} chat ${chatId} (${cause}): ${text}`,
    );
  }
}
