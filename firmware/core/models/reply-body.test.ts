import { expect, test } from 'vitest';
import { anthropicConversation } from './anthropic.ts';
import { TurnFailure } from './failure.ts';
import { openAiConversation } from './openai.ts';
import { openReplyBody } from './reply-body.ts';

function read(open: typeof openAiConversation, document: object) {
  const usage = { input: 0, output: 0 };
  const settings = { baseUrl: '', model: '', apiKey: '', maxTokens: 1 };
  const reader = open(settings, { system: '', tools: [], messages: [] }).read({
    usage,
    keep: () => undefined,
    text: () => undefined,
  });
  const body = openReplyBody(reader, 'host', '');
  body.push(JSON.stringify(document));
  return { ...body.end(), usage };
}

test.for(['7', -1, 1e300, {}])('a count of tokens that is %j counts as none', (count) => {
  const none = { input: 0, output: 0 };
  expect(
    read(anthropicConversation, { content: [], usage: { input_tokens: count, output_tokens: count } }).usage,
  ).toEqual(none);
  expect(
    read(openAiConversation, { choices: [{ message: {} }], usage: { prompt_tokens: count } }).usage,
  ).toEqual(none);
});

test.for([
  { content: [{ type: 'text' }] },
  { content: [{ type: 'tool_use', id: {}, name: 'n', input: {} }] },
  { content: [], stop_details: { explanation: [] } },
  { error: { type: { toString: 0 } } },
])('a reply of another shape fails the turn, and nothing else: %j', (document) => {
  expect(() => read(anthropicConversation, document)).toThrow(TurnFailure);
});

test('a reason to stop that every object has is an unknown one', () => {
  expect(read(anthropicConversation, { content: [], stop_reason: 'constructor' }).stop).toBe('truncated');
});
