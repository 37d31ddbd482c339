import { expect, test } from 'vitest';
import { startModel } from '../stand-ins/model.ts';
import { SEARCH_KEY, startSearch } from '../stand-ins/search.ts';

const HEADERS = { 'content-type': 'application/json', 'anthropic-version': '2023-06-01' };
const user = (content: unknown) => ({ role: 'user', content });

async function start(path: string) {
  const model = await startModel(() => ({ thinking: 'Hm.', calls: [{ name: 'list_dir', input: {} }] }));
  return async (messages: unknown[], system = 'Be brief.') => {
    const body = JSON.stringify({ model: 'm', max_tokens: 10, system, messages });
    return (await fetch(model.url + path, { method: 'POST', headers: HEADERS, body })).json();
  };
}

test('the Anthropic stand-in refuses what the service refuses', async () => {
  const post = await start('/v1/messages');
  const { content } = await post([user('hi')]);
  const asked = { role: 'assistant', content };
  const answered = user([{ type: 'tool_result', tool_use_id: content.at(-1).id, content: 'x' }]);
  const complaint = async (...request: Parameters<typeof post>) => (await post(...request)).error?.message;

  expect(await complaint([user('hi'), asked, answered])).toBeUndefined();
  expect(await complaint([user('hi'), asked, user('next')])).toMatch(/without tool_result/);
  expect(await complaint([user('hello'), asked, answered])).toMatch(/different conversation/);
  expect(await complaint([user('hi'), asked, answered], 'Edited.')).toMatch(/different conversation/);
  expect(await complaint([user('hi'), asked])).toMatch(/prefill/);
  expect(await complaint([user('half \ud83d')])).toMatch(/lone surrogate/);
  expect(await complaint([user(' ')])).toMatch(/non-empty/);
});

test('the OpenAI stand-in refuses what the services refuse', async () => {
  const post = await start('/v1/chat/completions');
  const { message } = (await post([user('hi')])).choices[0];
  const answered = { role: 'tool', tool_call_id: message.tool_calls[0].id, content: 'x' };
  const complaint = async (...messages: unknown[]) => (await post([user('hi'), ...messages])).error?.message;

  expect(await complaint(message, answered)).toBeUndefined();
  expect(await complaint(message, user('next'))).toMatch(/followed by a tool message/);
  expect(await complaint(answered)).toMatch(/preceding call/);
  expect(await complaint({ ...message, reasoning_content: undefined }, answered)).toMatch(/passed back/);
});

test('the Brave stand-in refuses a query of over 50 words', async () => {
  const { url } = await startSearch([]);
  const headers = { 'x-subscription-token': SEARCH_KEY };
  const statusOf = async (words: number) =>
    (await fetch(`${url}/res/v1/web/search?q=${Array(words).fill('a').join('+')}`, { headers })).status;
  expect([await statusOf(50), await statusOf(51)]).toEqual([200, 400]);
});
