import { EventEmitter } from 'node:events';
import type { BoardMethod, BoardParams, BoardResult } from '../../../../firmware/protocol/methods.ts';
import type { Status } from '../../../../firmware/protocol/records.ts';
import type { BoardNotice, Capability } from '../../../api/records.ts';
import type { CallOptions, Link, LinkEvents } from '../link.ts';
import { stockCannot, type StockPart } from './part.ts';

const NEWS = ['telemetry', 'files.changed', 'gpio.changed', 'settings.changed', 'chat.event'] as const;

/** The sum of the ways to a stock board. Features see a new link whenever that changes, or the board reboots. */
export class StockLink implements Link {
  readonly events = new EventEmitter<LinkEvents>();
  readonly parts: [StockPart, ...StockPart[]];
  readonly status: Status;
  closed = false;
  /** Each part's keeper hears of that part's own. */
  readonly fault = null;
  readonly #undo: (() => void)[] = [];

  /** The console comes first, as it knows more. */
  constructor(parts: [StockPart, ...StockPart[]]) {
    this.parts = parts;
    this.status = parts[0].status;
    for (const { events } of parts as { events: EventEmitter }[]) {
      for (const name of NEWS)
        this.#relay(events, name, (news) => (this.events as EventEmitter).emit(name, news));
      // A turn may have changed the memory.
      this.#relay(events, 'chat.event', (news) => {
        const [{ event }] = [news] as LinkEvents['chat.event'];
        if (event.type === 'done') this.events.emit('files.changed', { paths: [] });
      });
    }
  }

  /** Only a gateway that has answered counts. */
  get address(): string | null {
    return this.parts.find(({ port }) => port === null)?.address ?? null;
  }

  get port(): string | null {
    return this.parts[0].port;
  }

  get bootedAt(): number | null {
    return this.parts[0].bootedAt;
  }

  get notices(): BoardNotice[] {
    return this.parts[0].notices;
  }

  get capabilities(): Capability[] {
    return this.parts.flatMap((part) => part.capabilities);
  }

  get heardAt(): number {
    return Math.max(...this.parts.map((part) => part.heardAt));
  }

  call<M extends BoardMethod>(
    method: M,
    params: BoardParams<M>,
    options?: CallOptions,
  ): Promise<BoardResult<M>> {
    const part = this.parts.find(({ answers }) => method in answers);
    return part ? part.call(method, params, options) : Promise.reject(stockCannot());
  }

  fetch<M extends BoardMethod>(method: M, params: BoardParams<M>): Promise<Uint8Array> {
    return this.parts[0].fetch(method, params);
  }

  close(): void {
    for (const part of this.parts) part.close();
  }

  /** Ends this link and leaves its parts open, with the calls under way on them. */
  retire(): void {
    this.closed = true;
    for (const undo of this.#undo) undo();
    this.events.emit('close');
  }

  #relay(from: EventEmitter, name: string, listener: (news: unknown) => void): void {
    from.on(name, listener);
    this.#undo.push(() => from.off(name, listener));
  }
}
