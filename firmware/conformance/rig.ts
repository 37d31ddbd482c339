import type { Host, HostEvent, HttpRequest } from '../core/host.ts';
import type { Parameters } from './messages.ts';

export type Received<Type extends HostEvent['type']> = Extract<HostEvent, { type: Type }> & {
  bytes?: Uint8Array;
};
type Any = Received<HostEvent['type']>;
type HttpEvent = Received<'http-response' | 'http-data' | 'http-end' | 'http-error'>;

export interface Case {
  name: string;
  /** The case is reported as skipped unless this parameter is given. */
  needs?: keyof Parameters;
  run(rig: Rig): void | Promise<void>;
}

export interface Exchange {
  response?: Received<'http-response'>;
  error?: Received<'http-error'>;
  body: Uint8Array;
  text: string;
}

export function lastLogSeq(log: Host['log']): number {
  let last = 0;
  for (let lines = log.read(0, 50); lines.length > 0; lines = log.read(last, 50))
    last = lines.at(-1)?.seq ?? 0;
  return last;
}

/** What one case works with: the host, and the events that have come since the case began. */
export class Rig {
  readonly host: Host;
  readonly parameters: Parameters;
  /** Those that no `next` has taken. */
  readonly events: Any[] = [];
  #wake: (() => void) | undefined;

  constructor(host: Host, parameters: Parameters) {
    this.host = host;
    this.parameters = parameters;
  }

  receive(event: Any): void {
    this.events.push(event);
    this.#wake?.();
  }

  next<Type extends HostEvent['type']>(...types: Type[]): Promise<Received<Type>> {
    return this.#take((event) => types.includes(event.type as Type)) as Promise<Received<Type>>;
  }

  async sleep(ms: number): Promise<void> {
    this.host.timer.wakeAfter(ms);
    await this.next('timer');
  }

  /** `target` is a path on the peer, or a whole URL. */
  request(target: string, options: Partial<HttpRequest> = {}, body: Uint8Array = new Uint8Array(0)): number {
    const url = target.startsWith('/') ? this.parameters.http + target : target;
    return this.host.http.request(
      { method: 'GET', url, headers: {}, proxy: null, timeoutMs: 15_000, ...options },
      body,
    );
  }

  async finish(id: number): Promise<Exchange> {
    let response: Received<'http-response'> | undefined;
    let body = new Uint8Array(0);
    for (;;) {
      const event = (await this.#take((other) => 'request' in other && other.request === id)) as HttpEvent;
      if (event.type === 'http-response') {
        response = event;
      } else if (event.type === 'http-data') {
        if (!response || !event.bytes) throw new Error('Data came before the response, or without bytes.');
        const longer = new Uint8Array(body.length + event.bytes.length);
        longer.set(body);
        longer.set(event.bytes, body.length);
        body = longer;
      } else {
        const error = event.type === 'http-error' ? event : undefined;
        return { response, error, body, text: this.host.utf8.decode(body) };
      }
    }
  }

  /** Throws unless the request ends well. */
  async fetch(
    ...request: [target: string, options?: Partial<HttpRequest>, body?: Uint8Array]
  ): Promise<Exchange> {
    const exchange = await this.finish(this.request(...request));
    if (exchange.error) throw new Error(`${exchange.error.stage}: ${exchange.error.message}`);
    return exchange;
  }

  async #take(matches: (event: Any) => boolean): Promise<Any | undefined> {
    for (;;) {
      const index = this.events.findIndex(matches);
      if (index >= 0) return this.events.splice(index, 1)[0];
      await new Promise<void>((resolve) => (this.#wake = resolve));
    }
  }
}
