import { EventEmitter } from 'node:events';
import type { ClientSide, TextChannel } from '../../api/channel.ts';
import type { EventName, Events } from '../../api/events.ts';
import { answerCalls } from './answer-calls.ts';

export interface Client {
  emit: ClientSide['emit'];
  watched: Set<string>;
  liveHeap: boolean;
  /** Aborts when the client leaves, which ends the waits made for it. */
  left: AbortSignal;
}

/** Who is connected, and which boards each is watching. */
export class Clients extends EventEmitter<{ 'live-heap': [boardId: string, wanted: boolean] }> {
  readonly #all = new Set<Client>();

  /** Answers the calls on a channel, whose other end is a client until it closes. */
  accept(channel: TextChannel, handle: (method: string, params: unknown, client: Client) => unknown): void {
    const left = new AbortController();
    const emit = answerCalls(channel, (method, params) => handle(method, params, client));
    const client: Client = { emit, left: left.signal, watched: new Set(), liveHeap: false };
    this.#all.add(client);
    channel.onClose(() => {
      this.watch(client, [], false);
      this.#all.delete(client);
      left.abort();
    });
  }

  watch(client: Client, boardIds: string[], liveHeap: boolean): void {
    const before = new Map([...client.watched, ...boardIds].map((id) => [id, this.wantLiveHeap(id)]));
    client.watched = new Set(boardIds);
    client.liveHeap = liveHeap;
    for (const [id, wanted] of before)
      if (this.wantLiveHeap(id) !== wanted) this.emit('live-heap', id, !wanted);
  }

  wantLiveHeap(boardId: string): boolean {
    return [...this.#all].some((client) => client.liveHeap && client.watched.has(boardId));
  }

  tell<E extends EventName>(event: E, payload: Events[E]): void {
    const boardId = payload && 'boardId' in payload ? payload.boardId : undefined;
    for (const client of this.#all) {
      if (boardId === undefined || client.watched.has(boardId)) client.emit(event, payload);
    }
  }
}
