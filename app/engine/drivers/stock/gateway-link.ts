import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import WebSocket from 'ws';
import { z } from 'zod';
import { HEARTBEAT_MS } from '../../../../firmware/protocol/constants.ts';
import type { Status, TurnEvent } from '../../../../firmware/protocol/records.ts';
import { FleetError, toErrorData } from '../../../api/errors.ts';
import type { Capability } from '../../../api/records.ts';
import { jsonExcess } from '../../json-limits.ts';
import { guardSocket, sentFault } from '../traffic.ts';
import { giveUpIfUnanswered } from '../unanswered.ts';
import { GATEWAY_NOTICES } from './notices.ts';
import { type Answers, isLoopback, StockPart, stockStatus } from './part.ts';

/** Short enough for 0.1.0 to keep its history. */
const CHAT_ID = 'mimifleet';
const HANDSHAKE_TIMEOUT_MS = 5000;
const OBJECTION_MS = 200;
const MAX_FRAME_BYTES = 1024 * 1024;
/** Time for another channel's turn to end; and then for ten model calls. */
const START_TIMEOUT_MS = 150_000;
const TURN_TIMEOUT_MS = 20 * 60_000;
const NO_USAGE = { input: 0, output: 0 };

/** Only the exact text tells these from a reply. */
const INTERIMS = new Set([
  '🐱mimi is working...',
  'mimi😗is working...',
  'mimi🐾 is thinking...',
  'mimi💭 is pondering...',
  'mimi🌙 is on it...',
  'mimi✨ is cooking...',
]);
const ANY_FAILURE = 'Sorry, I encountered an error.';
const FAILED =
  "The board's turn failed, and stock firmware does not say why. Check its API key and its model; " +
  'over USB, its log has the cause.';
const NO_REPLY =
  'The board did not reply. Stock drops a message when its queue is full, and stops replying once four ' +
  'other clients have come and gone; restarting the board clears both.';

const RESPONSE = z.object({ type: z.literal('response'), content: z.string(), chat_id: z.literal(CHAT_ID) });

/** Chat, over one long-lived connection: stock's routing table is never cleaned of closed ones. */
export class StockGatewayLink extends StockPart {
  readonly address: string;
  readonly port = null;
  readonly bootedAt = null;
  readonly status: Status;
  readonly capabilities: Capability[] = ['chat'];
  readonly notices = GATEWAY_NOTICES;
  readonly #socket: WebSocket;
  readonly #pinger: NodeJS.Timeout;
  /** Replies carry no id, so only the first of these has been sent. */
  readonly #turns: { turnId: string; text: string }[] = [];
  #deadline: NodeJS.Timeout | undefined;

  /** Sends no message, so it spends no tokens. */
  static async open(id: string, address: string, signal: AbortSignal): Promise<StockGatewayLink> {
    signal.throwIfAborted();
    const link = new StockGatewayLink(id, address);
    const socket = link.#socket;
    try {
      await once(socket, 'open', { signal });
      // Stock ignores a frame that is not JSON. Our gateway objects or hangs up, as most other servers do.
      socket.send('hello');
      socket.ping();
      const pong = Promise.race([once(socket, 'pong'), once(socket, 'close')]).then(
        () => true,
        () => true,
      );
      const objection = Promise.race([once(socket, 'message'), once(socket, 'close')]).then(() => true);
      if (await Promise.race([objection, sleep(OBJECTION_MS, false)]))
        throw new Error('it is not a stock gateway');
      if (!(await Promise.race([pong, sleep(HANDSHAKE_TIMEOUT_MS, false, { ref: false })])))
        link.close(new FleetError('faulty', 'It takes connections, and then says nothing.'));
      if (link.closed) throw new Error('it hung up');
      return link;
    } catch (error) {
      link.close();
      if (link.fault)
        throw new FleetError(
          'faulty',
          `No stock board answers at ${address} as one should. ${link.fault.message}`,
        );
      throw new FleetError(
        'offline',
        `No stock board answers at ${address} (${toErrorData(error).message.trim()}).`,
      );
    }
  }

  private constructor(id: string, address: string) {
    super();
    this.address = address;
    this.status = stockStatus({ id, virtual: isLoopback(address) });
    this.#socket = new WebSocket(`ws://${address}/`, {
      handshakeTimeout: HANDSHAKE_TIMEOUT_MS,
      finishRequest: giveUpIfUnanswered,
      maxPayload: MAX_FRAME_BYTES,
      perMessageDeflate: false,
    });
    this.#pinger = setInterval(
      () => this.#socket.readyState === WebSocket.OPEN && this.#socket.ping(),
      HEARTBEAT_MS,
    );
    guardSocket(this.#socket, MAX_FRAME_BYTES, {
      receive: (frame) => {
        this.#receive(frame.toString());
        return false;
      },
      close: (fault) => this.close(fault),
    });
    this.#socket.on('pong', () => (this.heardAt = performance.now()));
  }

  readonly answers: Answers = {
    'chat.send': ({ turnId, text }) => {
      if (this.#turns.push({ turnId, text }) === 1) this.#sendFirst();
      return {};
    },
    'chat.outcome': ({ turnId }) => ({
      type: this.#turns.some((turn) => turn.turnId === turnId) ? 'running' : 'unknown',
    }),
  };

  protected release(): void {
    clearInterval(this.#pinger);
    clearTimeout(this.#deadline);
    const message = 'The link was lost, and stock firmware does not send a reply twice.';
    for (const { turnId } of this.#turns.splice(0)) {
      this.events.emit('chat.event', { turnId, event: { type: 'failed', message, usage: NO_USAGE } });
    }
    this.#socket.terminate();
  }

  #sendFirst(): void {
    clearTimeout(this.#deadline);
    const [turn] = this.#turns;
    if (!turn) return;
    this.#socket.send(JSON.stringify({ type: 'message', content: turn.text, chat_id: CHAT_ID }));
    this.#giveUpAfter(START_TIMEOUT_MS);
  }

  #giveUpAfter(ms: number): void {
    clearTimeout(this.#deadline);
    this.#deadline = setTimeout(() => this.#tell({ type: 'failed', message: NO_REPLY, usage: NO_USAGE }), ms);
  }

  #receive(frame: string): void {
    const excess = jsonExcess(frame);
    if (excess) return this.close(sentFault(`a message ${excess}`));
    const content = contentOf(frame);
    if (content === undefined) return;
    this.heardAt = performance.now();
    if (INTERIMS.has(content)) this.#tell({ type: 'status', text: content });
    else if (content === ANY_FAILURE) this.#tell({ type: 'failed', message: FAILED, usage: NO_USAGE });
    else this.#tell({ type: 'done', reply: content, usage: NO_USAGE });
  }

  #tell(event: TurnEvent): void {
    const [turn] = this.#turns;
    if (!turn) return;
    this.events.emit('chat.event', { turnId: turn.turnId, event });
    if (event.type === 'status') return this.#giveUpAfter(TURN_TIMEOUT_MS);
    this.#turns.shift();
    this.#sendFirst();
  }
}

export function contentOf(frame: string): string | undefined {
  try {
    return RESPONSE.safeParse(JSON.parse(frame)).data?.content;
  } catch {
    return undefined;
  }
}
