import type {
  ContentBlockParam,
  MessageCreateParams,
  MessageParam,
  StopReason,
} from '@anthropic-ai/sdk/resources/messages';
import { randomUUID } from 'node:crypto';
import type { Answer, Prompt } from './script.ts';

/** The parts of an Anthropic message that a board reads. */
export interface ScriptedMessage {
  id: string;
  type: 'message';
  role: 'assistant';
  model: string;
  content: ContentBlockParam[];
  stop_reason: StopReason;
  stop_details: { type: 'refusal'; explanation: string } | null;
  usage: { input_tokens: number; output_tokens: number };
}

export function blocksOf({ content }: Pick<MessageParam, 'content'>): ContentBlockParam[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content;
}

function textOf(content: string | { type: string; text?: string }[] = ''): string {
  return typeof content === 'string' ? content : content.map((block) => block.text ?? '').join('');
}

export function readPrompt({ system, messages }: MessageCreateParams): Prompt {
  const blocks = messages.filter(({ role }) => role === 'user').flatMap(blocksOf);
  const start = blocks.findLastIndex(({ type }) => type === 'text');
  return {
    system: textOf(system),
    userText: textOf(blocks.slice(start, start + 1)),
    results: blocks
      .slice(start)
      .flatMap((block) => (block.type === 'tool_result' ? textOf(block.content) : [])),
  };
}

/** Four characters to a token, as a rule of thumb. */
export function estimateTokens(value: unknown): number {
  return Math.ceil(JSON.stringify(value).length / 4);
}

export function buildMessage(request: MessageCreateParams, { text, calls = [] }: Answer): ScriptedMessage {
  const content: ContentBlockParam[] = calls.map((call) => ({
    type: 'tool_use',
    id: `toolu_${randomUUID()}`,
    ...call,
  }));
  if (text) content.unshift({ type: 'text', text });
  return {
    id: `msg_${randomUUID()}`,
    type: 'message',
    role: 'assistant',
    model: request.model,
    content,
    stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn',
    stop_details: null,
    usage: { input_tokens: estimateTokens(request), output_tokens: estimateTokens(content) },
  };
}

/** Cuts text as a model streams it: about a word at a time. */
export function pieces(text: string): string[] {
  return text.match(/\s*\S{1,12}|\s+/gu) ?? [];
}

function blockEvents(block: ContentBlockParam): { start: object; deltas: object[] } {
  switch (block.type) {
    case 'text':
      return {
        start: { ...block, text: '' },
        deltas: pieces(block.text).map((text) => ({ type: 'text_delta', text })),
      };
    case 'tool_use':
      return {
        start: { ...block, input: {} },
        deltas: pieces(JSON.stringify(block.input)).map((json) => ({
          type: 'input_json_delta',
          partial_json: json,
        })),
      };
    case 'thinking':
      return {
        start: { ...block, thinking: '', signature: '' },
        deltas: [
          ...pieces(block.thinking).map((thinking) => ({ type: 'thinking_delta', thinking })),
          { type: 'signature_delta', signature: block.signature },
        ],
      };
    default:
      return { start: block, deltas: [] };
  }
}

/** The message as server-sent events. */
export function streamMessage(message: ScriptedMessage): string[] {
  const { content, stop_reason, stop_details, usage } = message;
  const opening = {
    content: [],
    stop_reason: null,
    stop_details: null,
    usage: { ...usage, output_tokens: 1 },
  };
  return [
    { type: 'message_start', message: { ...message, ...opening } },
    { type: 'ping' },
    ...content
      .map(blockEvents)
      .flatMap(({ start, deltas }, index) => [
        { type: 'content_block_start', index, content_block: start },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
    {
      type: 'message_delta',
      delta: { stop_reason, stop_details },
      usage: { output_tokens: usage.output_tokens },
    },
    { type: 'message_stop' },
  ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
}
