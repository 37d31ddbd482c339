import { createParser } from 'eventsource-parser';
import type { EventSourceParser } from 'eventsource-parser';
import { isObject, parseObject } from './conversation.ts';
import type { Reply, ReplyReader } from './conversation.ts';
import { oversizedReply, replyFailure, TurnFailure, unfinishedReply, unreadableReply } from './failure.ts';
import { providerWords } from './provider-error.ts';

/** In characters. A stream wraps each word in some 300, none of which are kept. */
const MAX_STREAM = 16 * 1024 * 1024;
const MAX_DOCUMENT = 128 * 1024;

/** Feeds a successful response to a reader, be it a stream of events or one JSON document. */
export class ReplyBody {
  readonly #reader: ReplyReader;
  readonly #host: string;
  readonly #apiKey: string;
  readonly #parser: EventSourceParser;
  /** Told by the first character, as servers mislabel both. */
  #form: 'document' | 'stream' | null = null;
  #document = '';
  #length = 0;
  #sawEvent = false;

  constructor(reader: ReplyReader, host: string, apiKey: string) {
    this.#reader = reader;
    this.#host = host;
    this.#apiKey = apiKey;
    this.#parser = createParser({
      maxBufferSize: MAX_DOCUMENT,
      onEvent: ({ data }) => {
        if (data === '' || data === '[DONE]') return;
        this.#sawEvent = true;
        this.#take(data, (event) => reader.event(event));
      },
      onError: ({ type }) => {
        if (type === 'max-buffer-size-exceeded') throw oversizedReply(host);
      },
    });
  }

  push(chunk: string): void {
    const text = this.#form ? chunk : chunk.trimStart();
    if (text) this.#form ??= text.startsWith('{') ? 'document' : 'stream';
    this.#length += chunk.length;
    if (this.#length > (this.#form === 'document' ? MAX_DOCUMENT : MAX_STREAM))
      throw oversizedReply(this.#host);
    if (this.#form === 'document') this.#document += text;
    else this.#parser.feed(text);
  }

  end(): Reply {
    if (this.#form === 'document') this.#take(this.#document, (body) => this.#reader.whole(body));
    const reply = this.#reader.finish();
    if (reply) return reply;
    throw this.#sawEvent || !this.#form ? unfinishedReply(this.#host) : unreadableReply(this.#host);
  }

  #take(json: string, read: (data: object) => void): void {
    const data = parseObject(json);
    if (!data) throw unreadableReply(this.#host);
    if (data.error) {
      const kind = isObject(data.error) ? (data.error.type ?? data.error.code) : '';
      throw replyFailure(this.#host, String(kind), providerWords(json, this.#apiKey));
    }
    try {
      read(data);
    } catch (error) {
      // The readers trust the provider's shapes, so any other shape surfaces here.
      throw error instanceof TurnFailure ? error : unreadableReply(this.#host);
    }
  }
}
