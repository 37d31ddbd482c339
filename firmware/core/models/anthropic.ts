import type {
  ContentBlock,
  Message,
  MessageCreateParamsStreaming,
  MessageDeltaUsage,
  MessageParam,
  RawContentBlockDelta,
  RawMessageStreamEvent,
  StopReason,
} from '@anthropic-ai/sdk/resources/messages';
import { isObject, parseObject } from '../board/json.ts';
import {
  type Conversation,
  type ModelSettings,
  type Opening,
  type Reply,
  type ReplyReader,
  type ReplySink,
  tokenCount,
} from './conversation.ts';
import { anthropicEndpoint } from './endpoint.ts';

export function anthropicConversation(settings: ModelSettings, opening: Opening): Conversation {
  const messages: MessageParam[] = [...opening.messages];
  return {
    ...anthropicEndpoint(settings.baseUrl, settings.apiKey),
    body: (): MessageCreateParamsStreaming => ({
      model: settings.model,
      max_tokens: settings.maxTokens,
      stream: true,
      // The mark on the system prompt serves the next turn; this one serves this turn's next call.
      cache_control: { type: 'ephemeral' },
      system: [{ type: 'text', text: opening.system, cache_control: { type: 'ephemeral' } }],
      tools: opening.tools.map(({ schema, ...tool }) => ({ ...tool, input_schema: schema })),
      messages,
    }),
    read: (sink) => new AnthropicReader(sink, messages),
    addResults(results) {
      messages.push({
        role: 'user',
        content: results.map(({ id, text, isError }) => ({
          type: 'tool_result',
          tool_use_id: id,
          content: text,
          is_error: isError,
        })),
      });
    },
    // Only the monthly cap answers 429 without saying how long to wait.
    isOutOfCredit: (headers) => !('retry-after' in headers),
  };
}

const STOPS: Record<StopReason, Reply['stop']> = {
  end_turn: 'complete',
  stop_sequence: 'complete',
  tool_use: 'complete',
  max_tokens: 'truncated',
  model_context_window_exceeded: 'truncated',
  pause_turn: 'paused',
  refusal: 'refused',
  schema_enforcement_failed: 'discarded',
};

class AnthropicReader implements ReplyReader {
  readonly #sink: ReplySink;
  readonly #messages: MessageParam[];
  readonly #blocks = new Map<number, { block: ContentBlock; json: string }>();
  readonly #input = { fresh: 0, written: 0, read: 0 };
  #ending: Partial<Pick<Message, 'stop_reason' | 'stop_details'>> = {};
  #ended = false;

  constructor(sink: ReplySink, messages: MessageParam[]) {
    this.#sink = sink;
    this.#messages = messages;
  }

  event(data: object): void {
    const event = data as RawMessageStreamEvent;
    if (event.type === 'message_start') this.#count(event.message.usage);
    else if (event.type === 'content_block_start') this.#open(event.index, event.content_block);
    else if (event.type === 'content_block_delta') this.#extend(event.index, event.delta);
    else if (event.type === 'message_stop') this.#ended = true;
    else if (event.type === 'message_delta') {
      this.#ending = event.delta;
      this.#count(event.usage);
    }
  }

  whole(body: object): void {
    const message = body as Message;
    message.content.forEach((block, index) => this.#open(index, block));
    this.#count(message.usage);
    this.#ending = message;
    this.#ended = true;
  }

  finish(): Reply | null {
    if (!this.#ended) return null;
    const { stop_reason: reason, stop_details: details } = this.#ending;
    const reply: Reply = {
      text: '',
      calls: [],
      // A reason that is newer than this firmware runs no call, as it may mean that one was cut off.
      stop: !reason ? 'complete' : Object.hasOwn(STOPS, reason) ? STOPS[reason] : 'truncated',
      explanation: details?.explanation ?? '',
    };
    const content: ContentBlock[] = [];
    for (const { block, json } of this.#blocks.values()) {
      if (block.type === 'text') reply.text += block.text;
      if (block.type === 'tool_use') {
        const input = json ? parseObject(json) : isObject(block.input) ? block.input : undefined;
        block.input = input ?? {};
        reply.calls.push({ id: block.id, name: block.name, input });
      }
      // The API refuses blank text, even its own. All else goes back unchanged and in order.
      if (block.type !== 'text' || block.text.trim()) content.push(block);
    }
    if (content.length > 0) this.#messages.push({ role: 'assistant', content });
    return reply;
  }

  #open(index: number, block: ContentBlock): void {
    this.#sink.keep(JSON.stringify(block).length);
    this.#blocks.set(index, { block, json: '' });
    if (block.type === 'text') this.#sink.text(block.text);
  }

  #extend(index: number, delta: RawContentBlockDelta): void {
    const entry = this.#blocks.get(index);
    if (!entry) return;
    const { block } = entry;
    const kept = (piece: string): string => {
      this.#sink.keep(piece.length);
      return piece;
    };
    if (delta.type === 'text_delta' && block.type === 'text') {
      block.text += kept(delta.text);
      this.#sink.text(delta.text);
    } else if (delta.type === 'input_json_delta') entry.json += kept(delta.partial_json);
    else if (block.type !== 'thinking') return;
    else if (delta.type === 'thinking_delta') block.thinking += kept(delta.thinking);
    else if (delta.type === 'signature_delta') block.signature = kept(delta.signature);
  }

  /** Figures are running totals, and one that is left out keeps its last value. */
  #count(usage: Partial<MessageDeltaUsage> | undefined): void {
    const input = this.#input;
    input.fresh = tokenCount(usage?.input_tokens) ?? input.fresh;
    input.written = tokenCount(usage?.cache_creation_input_tokens) ?? input.written;
    input.read = tokenCount(usage?.cache_read_input_tokens) ?? input.read;
    this.#sink.usage.input = input.fresh + input.written + input.read;
    this.#sink.usage.output = tokenCount(usage?.output_tokens) ?? this.#sink.usage.output;
  }
}
