import { BoardError } from '../../protocol/errors.ts';
import type {
  BoardMethod,
  BoardNotification,
  BoardNotifications,
  BoardParams,
  BoardResult,
} from '../../protocol/methods.ts';
import { shape, type Checks } from './checks.ts';

/** One management connection. */
export interface Client {
  /** The name of its pairing, or `console`. Null until it has authenticated. */
  name: string | null;
  readonly atConsole: boolean;
  notify<Name extends BoardNotification>(name: Name, params: BoardNotifications[Name]): void;
  onClose(listener: () => void): void;
  close(reason: string): void;
}

export interface Call {
  readonly client: Client;
  /** The caller, as logs name it. */
  readonly by: string;
  /** Empty if the request had none. */
  readonly attachment: Uint8Array;
  /** Set by a handler to send bytes with its result. */
  answerBytes?: Uint8Array;
}

/** Throw a `BoardError` to refuse the call. */
export type Handler<Method extends BoardMethod> = (
  params: BoardParams<Method>,
  call: Call,
) => BoardResult<Method> | Promise<BoardResult<Method>>;

/** Where any module adds management methods and sends notifications. */
export class Calls {
  readonly subscribers = new Set<Client>();
  readonly #handlers = new Map<string, (params: unknown, call: Call) => unknown>();

  add<Method extends BoardMethod>(
    method: Method,
    checks: Checks<BoardParams<Method>>,
    handler: Handler<Method>,
  ): void {
    this.#handlers.set(method, (params, call) => handler(shape(checks)(params, 'params'), call));
  }

  /** Gives the result, or a promise of it. */
  run(method: string, params: unknown, call: Call): unknown {
    const handler = this.#handlers.get(method);
    if (!handler)
      throw new BoardError('unknown-method', `This firmware has no method ${method.slice(0, 40)}.`);
    return handler(params ?? {}, call);
  }

  /** To every subscribed client. */
  notify<Name extends BoardNotification>(name: Name, params: BoardNotifications[Name]): void {
    for (const client of this.subscribers) client.notify(name, params);
  }
}
