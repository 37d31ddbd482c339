import { EventEmitter } from 'node:events';
import { MAX_MESSAGE_BYTES } from '../../../../firmware/protocol/constants.ts';
import { BoardError, type BoardErrorKind } from '../../../../firmware/protocol/errors.ts';
import { decodeFrame, encodeFrame, type Frame, type Utf8 } from '../../../../firmware/protocol/frames.ts';
import type {
  BoardMethod,
  BoardNotification,
  BoardParams,
  BoardResult,
} from '../../../../firmware/protocol/methods.ts';
import { type ErrorCode, FleetError } from '../../../api/errors.ts';
import { jsonExcess } from '../../json-limits.ts';
import type { CallOptions, Connection, LinkEvents } from '../link.ts';
import { sentFault } from '../traffic.ts';
import { NOTIFICATIONS, RESULTS } from './schemas.ts';

/** As long as a silent link is kept, since flash work can stall a board. */
const CALL_TIMEOUT_MS = 30_000;

export const UTF8: Utf8 = {
  encode: (text) => Buffer.from(text),
  decode: (bytes) => new TextDecoder().decode(bytes),
};

const MAX_REFUSAL_LENGTH = 2000;

const ERROR_CODES: Record<BoardErrorKind, ErrorCode> = {
  'bad-message': 'internal',
  'unknown-method': 'unsupported',
  invalid: 'invalid',
  internal: 'internal',
  unpaired: 'unpaired',
  'pairing-closed': 'pairing-closed',
  'not-found': 'not-found',
  conflict: 'conflict',
  'storage-full': 'storage-full',
  busy: 'busy',
  unavailable: 'unsupported',
};

export interface FrameTransport {
  send(frame: Frame): void;
  close(): void;
}

interface Reply {
  result: unknown;
  attachment: Uint8Array | undefined;
}

/** The management protocol over any transport, which feeds it through `receive` and ends it with `close`. */
export class RpcConnection implements Connection {
  readonly events = new EventEmitter<LinkEvents>();
  heardAt = performance.now();
  closed = false;
  fault: FleetError | null = null;
  readonly #transport: FrameTransport;
  readonly #waiting = new Map<unknown, PromiseWithResolvers<Reply>>();
  #lastId: number;

  constructor(transport: FrameTransport, lastId = 0) {
    this.#lastId = lastId;
    this.#transport = transport;
  }

  async call<M extends BoardMethod>(
    method: M,
    params: BoardParams<M>,
    options?: CallOptions,
  ): Promise<BoardResult<M>> {
    const parsed = RESULTS[method].safeParse((await this.#request(method, params, options)).result);
    if (parsed.success) return parsed.data;
    throw new FleetError('faulty', `The board's answer to ${method} is not what the protocol describes.`);
  }

  async fetch<M extends BoardMethod>(method: M, params: BoardParams<M>): Promise<Uint8Array> {
    return (await this.#request(method, params)).attachment ?? new Uint8Array();
  }

  /** Says whether the frame was a piece of a file that had been asked for. */
  receive(frame: Frame): boolean {
    const decoded = this.closed ? null : this.#decode(frame);
    if (!decoded) return false;
    const { id, method, params, result, error } = decoded.message;
    if (typeof method === 'string') {
      this.#notify(method, params);
      return false;
    }
    const call = this.#waiting.get(id);
    if (!call) return false;
    this.#waiting.delete(id);
    this.heardAt = performance.now();
    if (error) call.reject(refusal(error));
    else call.resolve({ result, attachment: decoded.attachment });
    return decoded.attachment !== undefined && frame.length <= MAX_MESSAGE_BYTES;
  }

  close(fault: FleetError | null = null): void {
    if (this.closed) return;
    this.closed = true;
    this.fault = fault;
    this.#transport.close();
    for (const call of this.#waiting.values()) call.reject(fault ?? linkLost());
    this.events.emit('close');
  }

  async #request(method: BoardMethod, params: unknown, options: CallOptions = {}): Promise<Reply> {
    if (this.closed) throw this.fault ?? linkLost();
    const id = ++this.#lastId;
    const frame = encodeFrame({ jsonrpc: '2.0', id, method, params }, options.attachment, UTF8);
    if (Buffer.byteLength(frame) > MAX_MESSAGE_BYTES) {
      throw new FleetError('invalid', `A board takes at most ${MAX_MESSAGE_BYTES / 1024} KB in one request.`);
    }
    const call = Promise.withResolvers<Reply>();
    const timeoutMs = options.timeoutMs ?? CALL_TIMEOUT_MS;
    const deadline = setTimeout(() => {
      call.reject(
        new FleetError('timeout', `The board did not answer ${method} within ${timeoutMs / 1000} s.`),
      );
    }, timeoutMs);
    this.#waiting.set(id, call);
    try {
      this.#transport.send(frame);
      return await call.promise;
    } finally {
      clearTimeout(deadline);
      this.#waiting.delete(id);
    }
  }

  #decode(frame: Frame): ReturnType<typeof decodeFrame> | null {
    const checked = (json: string): string => {
      const excess = jsonExcess(json);
      if (excess) throw sentFault(`a message ${excess}`);
      return json;
    };
    try {
      const utf8: Utf8 = { ...UTF8, decode: (bytes) => checked(UTF8.decode(bytes)) };
      return decodeFrame(typeof frame === 'string' ? checked(frame) : frame, utf8);
    } catch (error) {
      this.close(error instanceof FleetError ? error : sentFault('a message that is not JSON-RPC'));
      return null;
    }
  }

  /** What a newer firmware adds is passed over. It is no sign of life either, as noise would be none. */
  #notify(method: string, params: unknown): void {
    if (!Object.hasOwn(NOTIFICATIONS, method)) return;
    const parsed = NOTIFICATIONS[method as BoardNotification].safeParse(params);
    if (!parsed.success) return;
    this.heardAt = performance.now();
    (this.events as EventEmitter).emit(method, parsed.data);
  }
}

function refusal({ code, message }: { code: number; message: unknown }): FleetError {
  const words = typeof message === 'string' ? message.slice(0, MAX_REFUSAL_LENGTH) : 'The board refused.';
  const error = BoardError.fromCode(code, words);
  return new FleetError(ERROR_CODES[error.kind], error.message);
}

function linkLost(): FleetError {
  return new FleetError('offline', 'The link to the board was lost.');
}
