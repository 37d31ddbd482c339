import type {
  ChatCompletion,
  ChatCompletionChunk,
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
} from 'openai/resources/chat/completions';
import { parseObject } from '../board/json.ts';
import {
  type Conversation,
  type ModelSettings,
  type Opening,
  type Reply,
  type ReplyReader,
  type ReplySink,
  tokenCount,
} from './conversation.ts';
import { needsCompletionTokens, openAiEndpoint } from './endpoint.ts';

/** DeepSeek's and OpenRouter's thinking, which each wants back within a tool loop. */
interface Reasoning {
  reasoning_content?: string | null;
  reasoning_details?: Record<string, unknown>[] | null;
}
type ChatMessage = ChatCompletionMessageParam & Reasoning;

/** Compatible servers leave out much that OpenAI always sends. */
type CallDelta = Partial<ChatCompletionChunk.Choice.Delta.ToolCall>;
type Delta = Reasoning & {
  /** Some servers give a list of parts. */
  content?: string | { type: string; text?: string }[] | null;
  refusal?: string | null;
  tool_calls?: CallDelta[] | null;
};
interface Chunk extends Pick<ChatCompletionChunk, 'usage'> {
  choices?: { delta?: Delta | null; finish_reason?: string | null }[];
}

export function openAiConversation(settings: ModelSettings, opening: Opening): Conversation {
  const messages: ChatMessage[] = [{ role: 'system', content: opening.system }, ...opening.messages];
  const endpoint = openAiEndpoint(settings.baseUrl, settings.apiKey);
  // What a server has asked for by name, in a 400.
  const quirks = {
    max_completion_tokens: needsCompletionTokens(endpoint.url),
    reasoning_effort: false,
    reasoning_content: false,
    stream_options: false,
  };
  return {
    ...endpoint,
    body: (): ChatCompletionCreateParamsStreaming => ({
      model: settings.model,
      stream: true,
      ...(!quirks.stream_options && { stream_options: { include_usage: true } }),
      [quirks.max_completion_tokens ? 'max_completion_tokens' : 'max_tokens']: settings.maxTokens,
      ...(quirks.reasoning_effort && { reasoning_effort: 'none' }),
      tools: opening.tools.map(({ schema, ...tool }) => ({
        type: 'function',
        function: { ...tool, parameters: schema },
      })),
      messages: messages.map((message) =>
        quirks.reasoning_content && message.role === 'assistant'
          ? { reasoning_content: '', ...message }
          : message,
      ),
    }),
    read: (sink) => new OpenAiReader(sink, messages),
    addResults(results) {
      for (const { id, text } of results) messages.push({ role: 'tool', tool_call_id: id, content: text });
    },
    isOutOfCredit: (_headers, body) => body.includes('insufficient_quota'),
    adapt(complaint) {
      const names = Object.keys(quirks) as (keyof typeof quirks)[];
      const quirk = names.find((name) => !quirks[name] && complaint.includes(name));
      if (quirk) quirks[quirk] = true;
      return quirk !== undefined;
    },
  };
}

const REASONING_TEXTS = ['text', 'summary'];

function textOf(content: NonNullable<Delta['content']>): string {
  if (typeof content === 'string') return content;
  return content.map(({ type, text = '' }) => (type === 'text' ? text : '')).join('');
}

class OpenAiReader implements ReplyReader {
  readonly #sink: ReplySink;
  readonly #messages: ChatMessage[];
  readonly #calls: { index: number | undefined; id: string; name: string; json: string }[] = [];
  readonly #reasoning: Reasoning = {};
  #text = '';
  #refusal = '';
  #finishReason: string | null = null;

  constructor(sink: ReplySink, messages: ChatMessage[]) {
    this.#sink = sink;
    this.#messages = messages;
  }

  event({ choices, usage }: Chunk): void {
    if (usage) {
      this.#sink.usage.input = tokenCount(usage.prompt_tokens) ?? 0;
      this.#sink.usage.output = tokenCount(usage.completion_tokens) ?? 0;
    }
    const choice = choices?.[0];
    const delta = choice?.delta ?? {};
    if (choice?.finish_reason) this.#finishReason = choice.finish_reason;
    const text = this.#kept(textOf(delta.content ?? ''));
    this.#text += text;
    this.#sink.text(text);
    this.#refusal += this.#kept(delta.refusal);
    if (typeof delta.reasoning_content === 'string') {
      this.#reasoning.reasoning_content ??= '';
      this.#reasoning.reasoning_content += this.#kept(delta.reasoning_content);
    }
    for (const detail of delta.reasoning_details ?? []) this.#extendReasoning(detail);
    for (const call of delta.tool_calls ?? []) this.#extendCall(call);
  }

  done(): void {
    this.#finishReason ??= 'stop';
  }

  whole(body: object): void {
    const { choices, usage } = body as ChatCompletion;
    this.event({
      usage,
      choices: choices.map(({ message, finish_reason: reason }) => ({
        delta: { ...message, tool_calls: message.tool_calls?.map((call, index) => ({ ...call, index })) },
        finish_reason: (reason as string | null) ?? 'stop',
      })),
    });
  }

  finish(): Reply | null {
    if (this.#finishReason === null) return null;
    const calls = this.#calls.map(({ id, name, json }, index) => ({
      id: id || `call_${this.#messages.length}_${index}`,
      name,
      input: parseObject(json.trim() || '{}'),
    }));
    this.#messages.push({
      role: 'assistant',
      content: this.#text || null,
      ...this.#reasoning,
      // Written afresh, as Ollama refuses a history that holds bad JSON.
      tool_calls: calls.map(({ id, name, input }) => ({
        id,
        type: 'function',
        function: { name, arguments: JSON.stringify(input ?? {}) },
      })),
    });
    const refused = this.#finishReason === 'content_filter' || this.#refusal !== '';
    const stop = refused ? 'refused' : this.#finishReason === 'length' ? 'truncated' : 'complete';
    return { text: this.#text, calls, stop, explanation: this.#refusal };
  }

  #kept(piece: string | null | undefined): string {
    this.#sink.keep(piece?.length ?? 0);
    return piece ?? '';
  }

  /** Some servers give every call the same index, or none, so a new id also starts a new call. */
  #extendCall({ index, id, function: part }: CallDelta): void {
    let call = this.#calls.findLast((known) => known.index === index);
    if (!call || (id && call.id && id !== call.id)) {
      call = { index, id: '', name: '', json: '' };
      this.#sink.keep(JSON.stringify(call).length);
      this.#calls.push(call);
    }
    call.id ||= this.#kept(id);
    call.name ||= this.#kept(part?.name);
    call.json += this.#kept(part?.arguments);
  }

  /** A stream repeats a detail's frame around each piece of its text. */
  #extendReasoning(piece: Record<string, unknown>): void {
    const details = (this.#reasoning.reasoning_details ??= []);
    const last = details.at(-1);
    const field = REASONING_TEXTS.find((name) => typeof last?.[name] === 'string');
    if (!last || !field || last.type !== piece.type || last.index !== piece.index) {
      this.#kept(JSON.stringify(piece));
      details.push(piece);
      return;
    }
    last[field] = (last[field] as string) + this.#kept(piece[field] as string | undefined);
    if (typeof piece.signature === 'string' && piece.signature) last.signature = this.#kept(piece.signature);
  }
}
