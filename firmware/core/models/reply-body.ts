import { createParser } from 'eventsource-parser';
import { isObject, parseObject } from '../board/json.ts';
import type { Reply, ReplyReader } from './conversation.ts';
import { oversizedReply, replyFailure, TurnFailure, unfinishedReply, unreadableReply } from './failure.ts';
import { providerWords } from './provider-error.ts';

/** In characters. A stream wraps each word in some 300, none of which are kept. */
const MAX_STREAM = 16 * 1024 * 1024;
const MAX_DOCUMENT = 128 * 1024;

export interface ReplyBody {
  push(chunk: string): void;
  end(): Reply;
}

/** Feeds a successful response to a reader, be it a stream of events or one JSON document. */
export function openReplyBody(reader: ReplyReader, host: string, apiKey: string): ReplyBody {
  // Told by the first character, as servers mislabel both.
  let form: 'document' | 'stream' | null = null;
  let document = '';
  let length = 0;
  let sawEvent = false;

  /** The readers trust the provider's shapes, so any other shape surfaces here. */
  const trusting = <Result>(read: () => Result): Result => {
    try {
      return read();
    } catch (error) {
      throw error instanceof TurnFailure ? error : unreadableReply(host);
    }
  };
  const take = (json: string, as: 'event' | 'whole'): void => {
    const data = parseObject(json);
    if (!data) throw unreadableReply(host);
    if (data.error) {
      const kind = isObject(data.error) ? (data.error.type ?? data.error.code) : '';
      throw replyFailure(
        host,
        typeof kind === 'string' || typeof kind === 'number' ? String(kind) : '',
        providerWords(json, apiKey),
      );
    }
    trusting(() => reader[as](data));
  };
  const parser = createParser({
    maxBufferSize: MAX_DOCUMENT,
    onEvent({ data }) {
      if (data === '[DONE]') return reader.done?.();
      if (data === '') return;
      sawEvent = true;
      take(data, 'event');
    },
    onError({ type }) {
      if (type === 'max-buffer-size-exceeded') throw oversizedReply(host);
    },
  });

  return {
    push(chunk) {
      const text = form ? chunk : chunk.trimStart();
      if (text) form ??= text.startsWith('{') ? 'document' : 'stream';
      length += chunk.length;
      if (length > (form === 'document' ? MAX_DOCUMENT : MAX_STREAM)) throw oversizedReply(host);
      if (form === 'document') document += text;
      else parser.feed(text);
    },
    end() {
      if (form === 'document') take(document, 'whole');
      const reply = trusting(() => reader.finish());
      if (!reply) throw sawEvent || !form ? unfinishedReply(host) : unreadableReply(host);
      const words: unknown[] = [reply.explanation, ...reply.calls.flatMap(({ id, name }) => [id, name])];
      if (words.some((word) => typeof word !== 'string')) throw unreadableReply(host);
      return reply;
    },
  };
}
