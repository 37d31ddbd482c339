import { expect, onTestFinished, test } from 'vitest';
import { sendJson, serveLoopback } from '../../app/simulator/demo-model/loopback.ts';
import { startModel } from '../stand-ins/model.ts';
import { startTelegram } from '../stand-ins/telegram.ts';
import { pair } from '../support/board-client.ts';
import { type BoardOptions, startBoard } from '../support/board.ts';
import { createServerIdentity } from '../support/conformance-certificate.ts';

const KEY = 'sk-stand-in';

async function examine(values: Record<string, string>, options: BoardOptions = {}) {
  const board = await startBoard({ light: true, ...options });
  const client = await pair(board);
  await client.call('settings.set', { values: { 'llm.model': 'stand-in', 'llm.apiKey': KEY, ...values } });
  const run = async (spend = false) => (await client.call('doctor', { spend })).checks;
  const failures = async (spend = false) =>
    (await run(spend))
      .filter(({ outcome }) => outcome === 'failed')
      .map(({ step, cause }) => `${step}: ${cause}`);
  return { board, client, run, failures };
}

async function answering(status: number, body: unknown) {
  const server = await serveLoopback((_request, _body, response) => sendJson(response, status, body));
  onTestFinished(() => server.close());
  return server.url;
}

async function closedUrl() {
  const server = await serveLoopback(() => undefined);
  await server.close();
  return new URL(server.url);
}

test('a sound board passes, and the model is asked for tokens only on request', async () => {
  const [model, telegram] = await Promise.all([startModel(undefined, { apiKey: KEY }), startTelegram()]);
  const { run } = await examine(
    { 'llm.baseUrl': model.url, 'telegram.baseUrl': telegram.url, 'telegram.token': telegram.token },
    { light: false },
  );
  const checks = await run();
  expect(checks.filter(({ outcome }) => outcome === 'passed').map(({ step }) => step)).toEqual(
    'wifi clock server key model telegram storage'.split(' '),
  );
  expect(model.requests).toEqual([]);
  expect(await run(true)).toContainEqual(
    expect.objectContaining({ step: 'model', detail: 'stand-in replied' }),
  );
  expect(model.requests).toMatchObject([{ body: { max_tokens: 16 } }]);
});

test('a name that does not resolve is told from a server that is down, and from a dead proxy', async () => {
  const closed = await closedUrl();
  const { client, run, failures } = await examine({ 'llm.baseUrl': 'https://models.test' });
  expect(await failures()).toEqual(['dns: no-dns']);
  expect(await run()).toContainEqual(expect.objectContaining({ step: 'key', outcome: 'untested' }));
  await client.call('settings.set', { values: { 'llm.baseUrl': closed.origin } });
  expect(await failures()).toEqual(['server: unreachable']);
  await client.call('settings.set', { values: { 'proxy.host': '127.0.0.1', 'proxy.port': closed.port } });
  expect(await failures()).toEqual(['proxy: dead-proxy']);
});

test('a certificate from no known authority fails at TLS', async () => {
  const model = await startModel(undefined, { tls: await createServerIdentity(['127.0.0.1']) });
  const { failures } = await examine({ 'llm.baseUrl': model.url });
  expect(await failures()).toEqual(['tls: bad-certificate']);
});

test.each([
  [401, `Incorrect API key: ${KEY}`, 'key: key-refused'],
  [403, 'Request not allowed', 'key: forbidden'],
  [429, 'Rate limit reached', 'key: rate-limited'],
  [429, 'insufficient_quota', 'key: no-credit'],
  [529, 'Overloaded', 'server: server-error'],
])('HTTP %i "%s" is %s', async (status, message, expected) => {
  const { run, failures } = await examine({ 'llm.baseUrl': await answering(status, { error: { message } }) });
  expect(await failures()).toEqual([expected]);
  expect(JSON.stringify(await run())).not.toContain(KEY);
});

test('a model that the server does not offer is named, with some that it does', async () => {
  const model = await startModel();
  const { run } = await examine({ 'llm.baseUrl': model.url, 'llm.model': 'stand-out' });
  expect((await run()).filter(({ outcome }) => outcome === 'failed')).toEqual([
    expect.objectContaining({ cause: 'unknown-model', detail: expect.stringMatching(/stand-out.*stand-in/) }),
  ]);
});

test('a server with no list of models leaves the key and model untested, not passed', async () => {
  const { run, failures } = await examine({ 'llm.baseUrl': await answering(404, { error: 'Not found' }) });
  expect((await run()).filter(({ outcome }) => outcome === 'untested').map(({ step }) => step)).toEqual([
    'key',
    'model',
  ]);
  expect(await failures(true)).toEqual(['model: wrong-address']);
});

test("Telegram's 409 is told from a refused token, and a second poller from a webhook", async () => {
  const [model, telegram] = await Promise.all([startModel(), startTelegram()]);
  const values = {
    'llm.baseUrl': model.url,
    'telegram.baseUrl': telegram.url,
    'telegram.token': telegram.token,
  };
  const { client, failures } = await examine(values);
  await expect.poll(telegram.isPolled).toBe(true);
  const rival = await examine(values);
  const both = async () => [...(await failures()), ...(await rival.failures())];
  await expect.poll(both).toEqual(['telegram: token-in-use']);

  await client.call('settings.set', { values: { 'telegram.token': '1:wrong' } });
  expect(await failures()).toEqual(['telegram: token-refused']);
  telegram.webhook = true;
  await client.call('settings.set', { values: { 'telegram.token': telegram.token } });
  await expect.poll(() => failures()).toEqual(['telegram: webhook']);
});

test('an unset clock and a full flash are each reported', async () => {
  const { board, failures } = await examine({ 'llm.baseUrl': (await startModel()).url }, { clock: 'unset' });
  board.fillFlash(1000);
  expect(await failures()).toEqual(['clock: no-clock', 'storage: full']);
});

test('a list of models far larger than the heap is read', async () => {
  const data = Array.from({ length: 400 }, (_, index) => ({ id: `lab/m${index}`, about: 'x'.repeat(3000) }));
  const { client } = await examine({ 'llm.baseUrl': await answering(200, { data }) }, { light: false });
  expect((await client.call('models.list', {})).models).toEqual(data.map(({ id }) => id));
});

test.each(['', '/', '/v1', '/v1/'])('an OpenAI base URL that ends in "%s" reaches /v1', async (end) => {
  const model = await startModel();
  const { failures } = await examine({ 'llm.provider': 'openai', 'llm.baseUrl': ` ${model.url}${end}\n` });
  expect(await failures(true)).toEqual([]);
  expect(model.requests).toMatchObject([{ path: '/v1/chat/completions' }]);
});
