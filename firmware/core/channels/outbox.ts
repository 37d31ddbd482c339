import type { Board } from '../board/board.ts';
import { Saved } from '../board/saved.ts';
import { cutUtf8, messageOf } from '../board/text.ts';
import { isAllowed } from './allow-list.ts';
import { backOffMs, isFinal, Refusal, SERVICE_TITLES, type Service } from './service.ts';

const MAX_WAITING = 24;
/** With the back-off, about seven minutes. Time without a network does not count. */
const MAX_ATTEMPTS = 12;
/** What NVS keeps of the waiting texts, in all. The whole of each reply is in its chat's history. */
const SAVED_TEXT_BYTES = 1200;

interface Letter {
  chatId: string;
  text: string;
  /** Some of it may have arrived, so it is not sent again after a reboot. */
  underWay: boolean;
}

/** Sends a service's messages in order, and only to allowed chats. What it gives up goes to the inbox. */
export class Outbox {
  readonly #board: Board;
  readonly #service: Service;
  readonly #saved: Saved<Letter[]>;
  readonly #letters: Letter[];

  constructor(board: Board, service: Service) {
    this.#board = board;
    this.#service = service;
    this.#saved = new Saved(board.host, `out_${service.name}`);
    this.#letters = this.#saved.read() ?? [];
    if (this.#letters.length > 0) board.log.background(service.name, this.#drain());
  }

  post(chatId: string, text: string): void {
    const letter = { chatId, text, underWay: false };
    if (this.#letters.length >= MAX_WAITING) return this.#report(letter, `${MAX_WAITING} others are waiting`);
    if (this.#letters.push(letter) > 1) this.#save();
    else this.#board.log.background(this.#service.name, this.#drain());
  }

  /** One try, ahead of the queue. */
  async sendNow(chatId: string, text: string): Promise<void> {
    this.#requireAllowed(chatId);
    for (const step of this.#service.prepare(chatId, text)) await step();
  }

  async #drain(): Promise<void> {
    for (let letter = this.#letters[0]; letter; letter = this.#letters[0]) {
      try {
        if (letter.underWay) throw new Error('the board restarted while sending it');
        for (const step of this.#service.prepare(letter.chatId, letter.text))
          await this.#persist(letter, step);
      } catch (error) {
        this.#report(letter, messageOf(error));
      }
      this.#letters.shift();
      this.#save();
    }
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
    this.#save();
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
    const letters = this.#letters.map((letter) => {
      const start = cutUtf8(letter.text, share);
      return start === letter.text ? letter : { ...letter, text: `${start}…` };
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
