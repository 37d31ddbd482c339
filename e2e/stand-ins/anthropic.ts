import type { MessageCreateParams, MessageParam, StopReason } from '@anthropic-ai/sdk/resources/messages';
import { hash } from 'node:crypto';
import {
  blocksOf,
  buildMessage,
  readPrompt,
  streamMessage,
} from '../../app/simulator/demo-model/messages-api.ts';
import { demand } from './model-script.ts';
import type { Dialect } from './model-script.ts';

/** Binds a thinking block to all that came before it, as the newer models do. */
function sign({ system, tools }: MessageCreateParams, before: MessageParam[], thinking: string): string {
  const bound = JSON.stringify([system, tools, before, thinking], (key, value) =>
    key === 'cache_control' ? undefined : value,
  );
  return hash('sha256', bound, 'base64');
}

function checkMessage(body: MessageCreateParams, message: MessageParam, index: number): void {
  const blocks = blocksOf(message);
  const previous = body.messages[index - 1];
  const asked = previous ? blocksOf(previous).flatMap((b) => (b.type === 'tool_use' ? b.id : [])) : [];
  const answered = blocks.flatMap((block) => (block.type === 'tool_result' ? block.tool_use_id : []));
  const at = `messages.${index}`;
  demand(blocks.length > 0, `${at}: content must not be empty`);
  demand(
    asked.every((id) => answered.includes(id)),
    `${at}: tool_use ids were found without tool_result blocks immediately after`,
  );
  demand(
    answered.every((id) => asked.includes(id)),
    `${at}: unexpected tool_use_id in a tool_result block`,
  );
  demand(
    blocks.slice(0, answered.length).every(({ type }) => type === 'tool_result'),
    `${at}: tool_result blocks must come first`,
  );
  for (const block of blocks) {
    if (block.type === 'text') demand(block.text.trim(), `${at}: text content blocks must be non-empty`);
    if (block.type === 'tool_use') {
      demand(block.input?.constructor === Object, `${at}: tool_use.input must be an object`);
    }
    if (block.type === 'thinking') {
      demand(
        block.signature === sign(body, body.messages.slice(0, index), block.thinking),
        `${at}: the thinking block is bound to a different conversation`,
      );
    }
  }
}

export function anthropicDialect(): Dialect<MessageCreateParams> {
  /** The last message of a paused turn, which alone may be sent back as the final one. */
  let paused = '';
  return {
    read(body, headers) {
      const version = headers['anthropic-version'];
      demand(version === '2023-06-01' || version === '2026-10-21', 'anthropic-version: header is required');
      demand(body.model && body.max_tokens > 0, 'model and max_tokens: Field required');
      demand(body.messages[0]?.role === 'user', 'messages: the first message must use the "user" role');
      const last = body.messages.at(-1);
      demand(
        last?.role === 'user' || JSON.stringify(last?.content) === paused,
        'This model does not support assistant message prefill',
      );
      demand(
        JSON.stringify(body).split('"cache_control":').length <= 5,
        'At most 4 blocks take cache_control',
      );
      body.messages.forEach((message, index) => checkMessage(body, message, index));
      return readPrompt(body);
    },
    render(body, { thinking, stop, ...answer }) {
      const message = buildMessage(body, answer);
      if (thinking) {
        message.content.unshift(
          { type: 'thinking', thinking, signature: sign(body, body.messages, thinking) },
          { type: 'redacted_thinking', data: 'c2VhbGVk' },
        );
      }
      if (stop) message.stop_reason = stop as StopReason;
      if (stop === 'pause_turn') paused = JSON.stringify(message.content);
      if (stop === 'refusal')
        message.stop_details = { type: 'refusal', explanation: 'Against the usage policy.' };
      return { document: message, events: streamMessage(message) };
    },
  };
}
