import type { Host, HttpRequest, NetworkStage } from '../host.ts';
import { CancelledError, type Cancellation } from './cancellation.ts';
import type { Events } from './events.ts';
import type { Settings } from './settings.ts';
import { messageOf, Utf8Stream } from './text.ts';

export interface HttpOptions {
  method: HttpRequest['method'];
  url: string;
  headers?: Record<string, string>;
  /** Give a large one as a function, and it leaves the heap as soon as the host has it. */
  body?: string | (() => Uint8Array);
  /** The longest silence, before the response and within it. */
  timeoutMs: number;
  /** A longer `text` fails the request. */
  maxBytes?: number;
  cancellation?: Cancellation;
  /** Takes a 2xx body as it comes, in whole characters, in place of `text`. Throwing fails the request. */
  onText?: (text: string, response: HttpResponse) => void;
}

export interface HttpResponse {
  status: number;
  ok: boolean;
  /** Names are in lower case. */
  headers: Record<string, string>;
  /** Of a failure, only the start. */
  text: string;
}

/** JSON with one wide character in it takes some ten times its size in heap while it is joined and parsed. */
const DEFAULT_MAX_BYTES = 64 * 1024;
const FAILURE_BYTES = 16 * 1024;

const STAGES: Record<NetworkStage, string> = {
  dns: 'DNS lookup failed',
  connect: 'could not connect',
  proxy: 'the proxy failed',
  tls: 'TLS failed',
  response: 'the response failed',
  timeout: 'timeout',
};

/** Host and port, which is all of a URL that may be shown: Telegram's paths hold the token. */
export function hostOf(url: string): string {
  return /^\w+:\/\/(?:[^/?#]*@)?([^/?#]*)/.exec(url)?.[1] ?? 'the server';
}

export class HttpError extends Error {
  readonly host: string;
  readonly stage: NetworkStage;

  constructor(url: string, stage: NetworkStage, detail: string) {
    const path = url.replace(/^\w+:\/\/[^/]*/, '');
    super(`${hostOf(url)}: ${STAGES[stage]} (${path.length > 1 ? detail.replaceAll(path, '') : detail})`);
    this.host = hostOf(url);
    this.stage = stage;
  }
}

interface Exchange {
  options: HttpOptions;
  response: HttpResponse;
  decoder: Utf8Stream;
  keptBytes: number;
  settle: (error?: Error) => void;
}

export class Http {
  readonly #host: Host;
  readonly #settings: Settings;
  readonly #exchanges = new Map<number, Exchange>();

  constructor(host: Host, events: Events, settings: Settings) {
    this.#host = host;
    this.#settings = settings;
    events.on('http-response', ({ request, status, headers }) =>
      this.#step(request, ({ response }) =>
        Object.assign(response, { status, headers, ok: status >= 200 && status < 300 }),
      ),
    );
    events.on('http-data', ({ request }, bytes) =>
      this.#step(request, (exchange) => deliver(exchange, exchange.decoder.push(bytes), bytes.length)),
    );
    events.on('http-end', ({ request }) =>
      this.#step(request, (exchange) => {
        deliver(exchange, exchange.decoder.end(), 0);
        exchange.settle();
      }),
    );
    events.on('http-error', ({ request, stage, message }) =>
      this.#step(request, ({ options, settle }) => settle(new HttpError(options.url, stage, message))),
    );
  }

  /** Resolves at the end of a response of any status. Rejects with `HttpError` or `CancelledError`. */
  request(options: HttpOptions): Promise<HttpResponse> {
    return new Promise((resolve, reject) => {
      options.cancellation?.throwIfCancelled();
      const id = this.#send(options);
      const response = { status: 0, ok: false, headers: {}, text: '' };
      const settle = (error?: Error): void => {
        this.#exchanges.delete(id);
        stopListening?.();
        this.#host.http.abort(id);
        if (error) reject(error);
        else resolve(response);
      };
      // Not `settle` itself: that would make a cycle, which keeps the response until the next collection.
      const stopListening = options.cancellation?.onCancel(() =>
        this.#exchanges.get(id)?.settle(new CancelledError()),
      );
      const decoder = new Utf8Stream(this.#host.utf8);
      const exchange: Exchange = { options, response, decoder, keptBytes: 0, settle };
      this.#exchanges.set(id, exchange);
    });
  }

  #send({ method, url, headers = {}, body = '', timeoutMs }: HttpOptions): number {
    const bytes = typeof body === 'string' ? this.#host.utf8.encode(body) : body();
    try {
      // A value may come from a server, or from NVS as stock left it.
      if (Object.values(headers).some((value) => /[^ -~]/.test(value))) {
        throw new Error('a key or token holds a character that no header can carry');
      }
      const request = { method, url, headers, timeoutMs, proxy: this.#settings.proxy() };
      return this.#host.http.request(request, bytes);
    } catch (error) {
      throw new HttpError(url, 'connect', messageOf(error));
    }
  }

  #step(id: number, step: (exchange: Exchange) => void): void {
    const exchange = this.#exchanges.get(id);
    try {
      if (exchange) step(exchange);
    } catch (error) {
      exchange?.settle(error as Error);
    }
  }
}

function deliver(exchange: Exchange, text: string, size: number): void {
  const { options, response } = exchange;
  if (response.ok && options.onText) {
    if (text) options.onText(text, response);
    return;
  }
  exchange.keptBytes += size;
  const { url, maxBytes = DEFAULT_MAX_BYTES } = options;
  if (response.ok && exchange.keptBytes > maxBytes) {
    throw new HttpError(url, 'response', `it is over ${maxBytes / 1024} KB`);
  }
  response.text += text;
  if (!response.ok && exchange.keptBytes > FAILURE_BYTES) exchange.settle();
}
