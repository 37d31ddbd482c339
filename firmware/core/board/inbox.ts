import { BoardError } from '../../protocol/errors.ts';
import type { InboxItem } from '../../protocol/records.ts';
import { utf8Length } from '../../protocol/utf8-length.ts';
import type { Host } from '../host.ts';
import { randomHex } from './crypto.ts';
import type { Events, Stop } from './events.ts';
import type { Log } from './log.ts';
import { Saved } from './saved.ts';
import { oneLine } from './text.ts';

export interface Question {
  kind: 'sender' | 'confirmation';
  /** While a question with this key waits, asking again adds nothing. */
  key?: string;
  text: string;
  /** Also called, with false, when newer questions push this one out. If it throws, the question stays. */
  onAnswer: (approved: boolean) => void;
}

/** Per kind, so that strangers cannot push out a confirmation or a notice. */
const MAX_PER_KIND = 16;
const MAX_QUESTION_BYTES = 2048;
const MAX_NOTICE_BYTES = 400;
const MAX_SAVED_BYTES = 3000;

/** What waits for the owner. Notices survive a reboot; questions end with whoever asked them. */
export class Inbox {
  readonly #host: Host;
  readonly #events: Events;
  readonly #log: Log;
  readonly #saved: Saved<InboxItem[]>;
  readonly #questions = new Map<InboxItem, Question>();
  #notices: InboxItem[];

  constructor(host: Host, events: Events, log: Log) {
    this.#host = host;
    this.#events = events;
    this.#log = log;
    this.#saved = new Saved(host, 'notices');
    this.#notices = this.#saved.read() ?? [];
  }

  list(): InboxItem[] {
    return [...this.#notices, ...this.#questions.keys()];
  }

  /** Never throws. A notice that is already waiting is not repeated. */
  notice(text: string): void {
    const item = this.#item('notice', oneLine(text, MAX_NOTICE_BYTES));
    if (this.#notices.some((notice) => notice.text === item.text)) return;
    const notices = [...this.#notices, item].slice(-MAX_PER_KIND);
    while (utf8Length(JSON.stringify(notices)) > MAX_SAVED_BYTES) notices.shift();
    this.#setNotices(notices);
  }

  /** Gives the way to withdraw the question, which calls nothing back. */
  ask(question: Question): Stop {
    const peers = [...this.#questions].filter(([item]) => item.kind === question.kind);
    const [same] = peers.find(([, { key }]) => key !== undefined && key === question.key) ?? [];
    if (same) return () => this.#withdraw(same);
    const [oldest] = peers[0] ?? [];
    if (oldest && peers.length >= MAX_PER_KIND) this.answer(oldest.id, false);
    const item = this.#item(question.kind, oneLine(question.text, MAX_QUESTION_BYTES));
    this.#questions.set(item, question);
    this.#events.emit({ type: 'inbox-changed' });
    return () => this.#withdraw(item);
  }

  answer(id: string, approved: boolean): void {
    const item = this.list().find((candidate) => candidate.id === id);
    if (!item) throw new BoardError('not-found', 'That item has been answered or has expired.');
    if (item.kind === 'notice') return this.#setNotices(this.#notices.filter((notice) => notice !== item));
    this.#questions.get(item)?.onAnswer(approved);
    this.#withdraw(item);
  }

  #item(kind: InboxItem['kind'], text: string): InboxItem {
    return { id: randomHex(this.#host, 6), kind, text, at: this.#host.clock.now() };
  }

  #withdraw(item: InboxItem): void {
    if (this.#questions.delete(item)) this.#events.emit({ type: 'inbox-changed' });
  }

  #setNotices(notices: InboxItem[]): void {
    this.#notices = notices;
    try {
      this.#saved.write(notices.length ? notices : null);
    } catch (error) {
      this.#log.fault('inbox', error);
    }
    this.#events.emit({ type: 'inbox-changed' });
  }
}
