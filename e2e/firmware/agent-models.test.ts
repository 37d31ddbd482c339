import { describe, expect, test } from 'vitest';
import type { ScriptedAnswer } from '../stand-ins/model-script.ts';
import { PROVIDERS, startAgent } from '../support/agent.ts';

const SET_PIN = { name: 'gpio_write', input: { pin: 4, state: 1 } };

/** A board whose model gives the answers of each `ask` in turn. */
async function startScripted(settings: Record<string, string>) {
  let answers: ScriptedAnswer[] = [];
  const agent = await startAgent(() => answers.shift() ?? { text: 'unscripted' }, { settings });
  const ask = async (...script: ScriptedAnswer[]) => {
    answers = script;
    const turn = await agent.say('go');
    expect(answers).toEqual([]);
    return turn;
  };
  return { ...agent, ask };
}

const status = (code: number, headers = {}, body: unknown = { error: { message: 'Not now' } }) =>
  ({
    send: (response) => void response.writeHead(code, headers).end(JSON.stringify(body)),
  }) satisfies ScriptedAnswer;
const raw = (body: string): ScriptedAnswer => ({ send: (response) => void response.end(body) });
const failure = (message: RegExp) => ({ type: 'failed', message: expect.stringMatching(message) });

describe.each(PROVIDERS)('%s', (provider) => {
  const settings = { 'llm.provider': provider };

  test('thinking goes back unchanged while memory is edited, in streams and plain answers alike', async () => {
    const { ask, model, board } = await startScripted(settings);
    const note = { name: 'write_file', input: { path: 'memory/MEMORY.md', content: 'Likes 茶' } };
    for (const plain of [false, true]) {
      const { outcome, streamed, tools } = await ask(
        { plain, thinking: 'First the note.', text: 'Noting. ', calls: [note, SET_PIN] },
        { plain, thinking: 'Now check.', calls: [{ name: 'gpio_read_all', input: {} }] },
        { plain, text: 'All set.' },
      );
      expect(outcome).toMatchObject({ type: 'done', reply: 'All set.' });
      expect(streamed).toBe('Noting. All set.');
      expect(tools.map(({ isError }) => isError)).toEqual([false, false, false]);
      const sent = model.requests.slice(-3).map(({ body }) => Math.ceil(JSON.stringify(body).length / 4));
      expect(outcome.usage.input).toBe(sent[0] + sent[1] + sent[2]);
      expect(outcome.usage.output).toBeGreaterThan(20);
    }
    expect(model.requests.map(({ system }) => system.includes('Likes 茶'))).toEqual([
      false,
      false,
      false,
      true,
      true,
      true,
    ]);
    expect(model.requests[0].headers.authorization).toBeUndefined();
    expect(board.pins.read(4).level).toBe(1);
  });

  test('a reply that is cut off, refused or empty runs no call and says why', async () => {
    const { ask, board } = await startScripted(settings);
    const [length, refusal] =
      provider === 'openai' ? ['length', 'content_filter'] : ['max_tokens', 'refusal'];
    expect((await ask({ calls: [SET_PIN], stop: length })).outcome).toMatchObject(failure(/llm\.maxTokens/));
    expect((await ask({ calls: [SET_PIN], stop: refusal })).outcome).toMatchObject(failure(/declined/));
    expect((await ask({})).outcome).toMatchObject(failure(/empty answer/));
    const cut = await ask({ text: 'Once upon', stop: length });
    expect(cut.outcome).toMatchObject({ reply: expect.stringMatching(/^Once upon\s+\[Cut off/) });
    expect(cut.outcome).toMatchObject({ reply: cut.streamed });
    expect(board.pins.read(4).mode).toBe('unset');
    const quiet = await ask({ text: 'Switching.', calls: [SET_PIN] }, {});
    expect(quiet.outcome).toMatchObject({ type: 'done', reply: 'Switching.' });
  });

  test('passing faults are retried, and lasting ones name the host, the words and a next step', async () => {
    const { ask, model } = await startScripted(settings);
    const brokenOff: ScriptedAnswer = {
      calls: [SET_PIN],
      send: (response, events) => void response.end(events.slice(0, -3).join('')),
    };
    const recovered = await ask(brokenOff, status(429, { 'retry-after': '0.01' }), { text: 'ok' });
    expect(recovered).toMatchObject({ outcome: { reply: 'ok' }, tools: [], retries: { length: 2 } });
    const overloaded = raw('data: {"type":"error","error":{"type":"overloaded_error","message":"Full"}}\n\n');
    expect((await ask(overloaded, { text: 'ok' })).outcome.type).toBe('done');

    const busy = status(529, { 'retry-after': '0.01' });
    const lasting: [ScriptedAnswer[], RegExp][] = [
      [[busy, busy, busy, busy], /HTTP 529: "Not now"\. Try again/],
      [[status(500, { 'x-should-retry': 'false' })], /HTTP 500/],
      [[status(429, { 'retry-after': '3600' })], /Try again in 3600 s/],
      [[status(429, {}, { error: { code: 'insufficient_quota', message: 'Spent' } })], /"Spent".*credit/],
      [[status(404)], /llm\.model/],
      [[raw('{"error":{"code":402,"message":"No credit"}}')], /"No credit".*credit/],
      [[raw('<html>Log in to this network</html>')], /other than a model's reply.*llm\.baseUrl/],
      [[raw('{"hello":1}')], /other than a model's reply/],
    ];
    for (const [answers, message] of lasting) {
      const { outcome } = await ask(...answers);
      expect(outcome).toMatchObject(failure(message));
      expect(outcome).toMatchObject(failure(new RegExp(`^${new URL(model.url).host}`)));
    }
  });
});

test("Anthropic's other stop reasons, base URLs and cache marks", async () => {
  const { ask, model, client, board } = await startScripted({});
  const paused = await ask({ text: 'One, ', stop: 'pause_turn' }, { text: 'two.' });
  expect(paused.outcome).toMatchObject({ reply: 'One, two.' });
  for (const stop of ['schema_enforcement_failed', 'model_context_window_exceeded', 'not_yet_invented']) {
    expect((await ask({ calls: [SET_PIN], stop })).outcome.type).toBe('failed');
  }
  expect(board.pins.read(4).mode).toBe('unset');
  for (const ending of ['/', '/v1', '/v1/', '/v1/messages']) {
    await client.call('settings.set', { values: { 'llm.baseUrl': model.url + ending } });
    expect((await ask({ text: 'ok' })).outcome.type).toBe('done');
  }
  const mark = { cache_control: { type: 'ephemeral' } };
  expect(model.requests[0].body).toMatchObject({ model: 'claude-opus-4-6', system: [mark], ...mark });
  expect(new Set(model.requests.map(({ system }) => system)).size).toBe(1);
});

test('an OpenAI-compatible server may send bad arguments, or ask for other parameters', async () => {
  const { ask, model } = await startScripted({ 'llm.provider': 'openai' });
  const bad = await ask(
    { calls: [{ name: 'gpio_write', input: '{"pin":' }], stop: 'stop' },
    { text: 'Oops' },
  );
  expect(bad).toMatchObject({ tools: [{ result: 'Error: invalid JSON input' }], outcome: { type: 'done' } });

  const terse = raw('data: {"choices":[{"delta":{"content":"Hi"}}]}\n\ndata: [DONE]\n\n');
  expect((await ask(terse)).outcome).toEqual({ type: 'done', reply: 'Hi', usage: { input: 0, output: 0 } });

  const complaint = status(400, {}, { error: { message: "Use 'max_completion_tokens' instead." } });
  expect((await ask(complaint, { text: 'ok' })).outcome.type).toBe('done');
  expect(model.requests.slice(-2).map(({ body }) => [body.max_tokens, body.max_completion_tokens])).toEqual([
    [4096, undefined],
    [undefined, 4096],
  ]);
  expect((await ask(complaint, complaint)).outcome.type).toBe('failed');
});

test('a retry waits as long as the provider asks', async () => {
  const limited = status(429, { 'retry-after': '50' });
  const { board, model, send, events, finish } = await startAgent(() =>
    model.requests.length === 1 ? limited : { text: 'ok' },
  );
  const turn = await send('go');
  await expect.poll(() => events(turn)).toHaveLength(1);
  await board.advance(20_000);
  expect(model.requests).toHaveLength(1);
  await board.advance(30_000);
  expect((await finish(turn)).outcome.type).toBe('done');
});

test('a missing key, a wrong key and a dead server are told apart, and no key is repeated', async () => {
  const { board, model, client, say, send, events, finish } = await startAgent(undefined, {
    settings: { 'llm.apiKey': 'sk-wrong' },
    model: { apiKey: 'sk-right' },
  });
  const set = (values: object) => client.call('settings.set', { values });
  expect((await say('hi')).outcome).toMatchObject(
    failure(/HTTP 401: ".*Bearer \[key\]"\. Check llm\.apiKey/),
  );
  await set({ 'llm.apiKey': 'sk-right' });
  expect((await say('hi')).outcome.type).toBe('done');
  expect(JSON.stringify([board.logs(), model.requests[0].body])).not.toContain('sk-');

  await model.close();
  const turn = await send('hi');
  await expect.poll(() => board.advance(8000).then(() => events(turn))).toHaveLength(4);
  expect((await finish(turn)).outcome).toMatchObject(
    failure(/^127\.0\.0\.1:\d+: could not connect.*llm\.baseUrl/),
  );

  // The proxy keeps a request on loopback, should one be made after all.
  await set({ 'llm.baseUrl': '', 'proxy.host': '127.0.0.1', 'proxy.port': new URL(model.url).port });
  expect((await say('hi')).outcome).toMatchObject(failure(/no API key/));
});

test('a compatible server may give its text in parts, and a last chunk with a null delta', async () => {
  const content = [
    { type: 'thinking', text: 'Hmm' },
    { type: 'text', text: 'Hello' },
  ];
  const choices = [{ delta: { content } }, { delta: null, finish_reason: 'stop' }];
  const stream = choices.map((choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`).join('');
  const { say } = await startAgent(() => ({ send: (response) => void response.end(stream) }), {
    settings: { 'llm.provider': 'openai' },
  });
  expect(await say('hi')).toMatchObject({ streamed: 'Hello', outcome: { type: 'done', reply: 'Hello' } });
});
