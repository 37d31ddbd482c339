import { BOARD_ERRORS, BoardError } from '../../protocol/errors.ts';
import { decodeFrame, encodeFrame, type Frame, type RpcMessage } from '../../protocol/frames.ts';
import type { BoardNotification, BoardNotifications } from '../../protocol/methods.ts';
import type { Board } from '../board/board.ts';
import type { Call, Client } from '../board/calls.ts';
import { messageOf } from '../board/text.ts';

export interface Transport {
  atConsole: boolean;
  send(frame: Frame): void;
  /** Must lead to `Connection.closed`. */
  close(reason: string): void;
}

type RequestId = NonNullable<RpcMessage['id']> | null;

const OPEN_METHODS = ['hello', 'pair', 'auth'];

/** JSON-RPC with one client, over a WebSocket or the console. */
export class Connection implements Client {
  name: string | null;
  readonly atConsole: boolean;
  readonly #board: Board;
  readonly #transport: Transport;
  readonly #closeListeners: (() => void)[] = [];
  #open = true;

  constructor(board: Board, transport: Transport) {
    this.#board = board;
    this.#transport = transport;
    this.atConsole = transport.atConsole;
    this.name = transport.atConsole ? 'console' : null;
  }

  receive(frame: Frame): void {
    let id: RequestId | undefined = null;
    try {
      const { message, attachment = new Uint8Array(0) } = decodeFrame(frame, this.#board.host.utf8);
      id = requestId(message);
      this.#run(id, message, { client: this, by: this.name ?? 'an unpaired client', attachment });
    } catch (error) {
      this.refuse(id, error);
    }
  }

  /** A request without an id is a notification, and gets no answer. */
  refuse(id: RequestId | undefined, error: unknown): void {
    const expected = error instanceof BoardError;
    if (!expected) this.#board.log.fault('manage', error);
    const code = BOARD_ERRORS[expected ? error.kind : 'internal'];
    if (id !== undefined) this.#send({ id, error: { code, message: messageOf(error) } });
  }

  notify<Name extends BoardNotification>(method: Name, params: BoardNotifications[Name]): void {
    this.#send({ method, params });
  }

  onClose(listener: () => void): void {
    this.#closeListeners.push(listener);
  }

  close(reason: string): void {
    this.#transport.close(reason);
  }

  closed(): void {
    this.#open = false;
    this.#board.calls.subscribers.delete(this);
    for (const listener of this.#closeListeners.splice(0)) listener();
  }

  #run(id: RequestId | undefined, { method, params }: RpcMessage, call: Call): void {
    if (typeof method !== 'string') throw new BoardError('bad-message', 'The message names no method.');
    if (this.name === null && !OPEN_METHODS.includes(method)) {
      throw new BoardError('unpaired', 'Pair with this board first.');
    }
    const answer = (result: unknown): void => {
      if (id !== undefined) this.#send({ id, result }, call.answerBytes);
    };
    const result = this.#board.calls.run(method, params, call);
    if (!(result instanceof Promise)) return answer(result);
    this.#board.log.background(
      'manage',
      result.then(answer, (error: unknown) => this.refuse(id, error)),
    );
  }

  #send(message: Omit<RpcMessage, 'jsonrpc'>, attachment?: Uint8Array): void {
    if (!this.#open) return;
    this.#transport.send(encodeFrame({ jsonrpc: '2.0', ...message }, attachment, this.#board.host.utf8));
  }
}

function requestId({ id }: RpcMessage): RequestId | undefined {
  if (id === undefined || id === null || ['number', 'string'].includes(typeof id)) return id;
  throw new BoardError('bad-message', 'An id must be a number or a text.');
}
