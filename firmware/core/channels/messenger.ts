import { BoardError } from '../../protocol/errors.ts';
import type { Agent, Message, TurnListener } from '../agent/agent.ts';
import type { Board } from '../board/board.ts';
import { messageOf, oneLine } from '../board/text.ts';
import { allow, isAllowed } from './allow-list.ts';
import { Outbox } from './outbox.ts';
import { BUSY, closingText } from './replies.ts';
import { SERVICE_TITLES, type Service } from './service.ts';

/** A person's message. In a direct chat, `chatId` is `senderId`. */
export interface Incoming {
  /** Unique within the service, and the same if the message is delivered again. */
  id: string;
  chatId: string;
  senderId: string;
  /** As they call themselves, so it proves nothing. */
  senderName?: string;
  groupName?: string;
  /** Null for a picture, a sticker and the like. */
  text: string | null;
  sentAt: number;
}

/** Telegram shows the status for five seconds. */
const TYPING_REPEAT_MS = 4500;
const STOP_COMMAND = /^\/stop(@\w+)?$/i;
const NAME_BYTES = 48;
const EXCERPT_BYTES = 120;

/** What Telegram and Feishu share: who may talk to the agent, and how its answers get back. */
export class Messenger {
  readonly outbox: Outbox;
  readonly #board: Board;
  readonly #agent: Agent;
  readonly #service: Service;
  readonly #open = new Set<Message>();
  readonly #typing = new Set<string>();

  constructor(board: Board, agent: Agent, service: Service) {
    this.#board = board;
    this.#agent = agent;
    this.#service = service;
    this.outbox = new Outbox(board, service);
    agent.resume(service.name, (message) => {
      this.#open.add(message);
      return this.listenerFor(message);
    });
    board.settings.watch([`${service.name}.allow`], () =>
      this.#stop((chatId) => !isAllowed(board, service.name, chatId)),
    );
  }

  /** On return the message is on flash, or its answer is, so the service may be told that it arrived. */
  receive(incoming: Incoming): void {
    const { chatId, senderId, text } = incoming;
    const unknown = [...new Set([senderId, chatId])].filter(
      (id) => !isAllowed(this.#board, this.#service.name, id),
    );
    if (unknown.length > 0) this.#askOwner(incoming, unknown);
    else if (text === null) this.outbox.post(chatId, 'I can only read text messages.');
    else if (!STOP_COMMAND.test(text.trim())) this.#submit(incoming, text);
    else if (!this.#stop((id) => id === chatId)) this.outbox.post(chatId, 'There is nothing to stop.');
  }

  listenerFor(message: Message): TurnListener {
    return (event) => {
      const text = closingText(event, message);
      // A scheduled job becomes known here, by its first sign of life, and can then be stopped too.
      if (text === null) return void this.#open.add(message);
      this.#open.delete(message);
      this.outbox.post(message.chatId, text, message.turnId);
    };
  }

  #submit({ id, chatId, sentAt }: Incoming, text: string): void {
    const { name } = this.#service;
    const message = { channel: name, chatId, turnId: `${name}-${id}`, text, sentAt };
    try {
      const verdict = this.#agent.submit(message, this.listenerFor(message));
      if (verdict === 'busy') this.outbox.post(chatId, BUSY);
      if (verdict !== 'accepted') return;
    } catch (error) {
      if (!(error instanceof BoardError)) this.#board.log.fault(name, error);
      return this.outbox.post(chatId, `I could not take that message. ${messageOf(error)}`);
    }
    this.#open.add(message);
    this.#board.log.background(name, this.#keepTyping(chatId));
  }

  /** False if those chats had no turn. */
  #stop(isStopped: (chatId: string) => boolean): boolean {
    // Last first, so that ending the running turn starts no other.
    const turns = [...this.#open].filter(({ chatId }) => isStopped(chatId)).reverse();
    for (const { turnId = '' } of turns) this.#agent.stop(turnId);
    return turns.length > 0;
  }

  async #keepTyping(chatId: string): Promise<void> {
    if (!this.#service.showTyping || this.#typing.has(chatId)) return;
    this.#typing.add(chatId);
    while ([...this.#open].some((message) => message.chatId === chatId)) {
      // A courtesy: if the service is away, sending the reply will say so.
      await this.#service.showTyping(chatId).catch(() => null);
      await this.#board.timers.sleep(TYPING_REPEAT_MS);
    }
    this.#typing.delete(chatId);
  }

  /** The ids come first, so that no name can make the request read as someone else's. */
  #askOwner({ chatId, senderId, senderName, groupName, text }: Incoming, unknown: string[]): void {
    const { name } = this.#service;
    const quoted = (value: string | null | undefined, bytes: number): string =>
      value ? ` ${JSON.stringify(oneLine(value, bytes))}` : '';
    const sender = `user ${senderId}${quoted(senderName, NAME_BYTES)}`;
    const group = chatId === senderId ? '' : ` in group ${chatId}${quoted(groupName, NAME_BYTES)}`;
    const warning = group && unknown.includes(chatId) ? ' Everyone in the group will see the replies.' : '';
    this.#board.inbox.ask({
      kind: 'sender',
      key: `${name}:${unknown.join()}`,
      text: `Allow ${SERVICE_TITLES[name]} ${sender}${group} to use this board?${warning}${text ? ' They wrote:' : ''}${quoted(text, EXCERPT_BYTES)}`,
      onAnswer: (approved) => {
        if (!approved) return;
        allow(this.#board, name, unknown, 'an approved request');
        this.outbox.post(chatId, 'You can talk to me now. Please send your message again.');
      },
    });
  }
}
