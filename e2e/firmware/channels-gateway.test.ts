import { expect, test } from 'vitest';
import { heldEcho, openGateway, startChannelBoard } from '../support/channel-board.ts';

const OPEN = { 'gateway.open': 'true' };
const TOKEN = 'a+b/c=';

test("an open gateway speaks stock's frames", async () => {
  const { board } = await startChannelBoard({ values: OPEN });
  const client = await openGateway(board);
  client.say('你好', 'desk');
  await expect
    .poll(() => client.frames)
    .toEqual([
      { type: 'response', content: '🐱mimi is working...', chat_id: 'desk' },
      { type: 'response', content: 'echo: 你好', chat_id: 'desk' },
    ]);
});

test('by default nobody gets in, and then only with the token', async () => {
  const { board, model, set } = await startChannelBoard();
  const early = await openGateway(board, '?token=');
  early.say('let me in');
  expect(await early.closed).toBe('1008 The gateway is closed until gateway.token is set.');

  await set({ 'gateway.token': TOKEN });
  for (const query of ['', '?token=a', `?mytoken=${TOKEN}`, '?token=%']) {
    expect(await (await openGateway(board, query)).closed).toBe('1008 The token is missing or wrong.');
  }
  expect(model.requests).toEqual([]);

  const clients = await Promise.all([
    openGateway(board, `?token=${TOKEN}`),
    openGateway(board, `?x=1&token=${encodeURIComponent(TOKEN)}`, { origin: 'https://dashboard.test' }),
    openGateway(board, '', { headers: { authorization: `Bearer ${TOKEN}` } }),
  ]);
  for (const client of clients) {
    client.say('hi');
    await expect.poll(client.replies).toEqual(['echo: hi']);
  }
  await set({ 'gateway.token': 'another' });
  for (const client of clients) expect(await client.closed).toMatch(/^1008/);
});

test('a web page cannot drive an open gateway, but a library that names the board as its origin can', async () => {
  const { board } = await startChannelBoard({ values: OPEN });
  for (const origin of ['https://page.test', 'null', 'http://page.test:18789']) {
    expect(await (await openGateway(board, '', { origin })).closed).toBe('1008 A web page needs the token.');
  }
  const library = await openGateway(board, '', { origin: `http://${board.host}:18789` });
  library.say('hi');
  await expect.poll(library.replies).toEqual(['echo: hi']);
});

test('four clients each get their own replies, and a fifth is told to wait for a place', async () => {
  const { board } = await startChannelBoard({ values: OPEN });
  const clients = await Promise.all([0, 1, 2, 3].map(() => openGateway(board)));
  clients.forEach((client, index) => client.say(`${index}`, 'shared'));
  await expect
    .poll(() => clients.map((client) => client.replies()))
    .toEqual([0, 1, 2, 3].map((n) => [`echo: ${n}`]));
  expect(await (await openGateway(board)).closed).toMatch(/^1013/);

  clients[0]!.socket.close();
  await clients[0]!.closed;
  const next = await openGateway(board);
  next.say('in');
  await expect.poll(next.replies).toEqual(['echo: in']);
});

test('a newcomer gets neither the reply nor the history of a client that left', async () => {
  const { script, release } = heldEcho();
  const { board, model } = await startChannelBoard({ values: OPEN, script });
  const first = await openGateway(board);
  first.say('secret');
  await expect.poll(() => model.requests).toHaveLength(1);
  first.socket.close();
  await first.closed;
  const second = await openGateway(board);
  second.say('mine');
  release();
  await expect.poll(second.replies).toEqual(['echo: mine']);
  expect(JSON.stringify(model.requests[1]!.messages)).not.toContain('secret');
});

test('changing chat_id loses no reply, and a Telegram id does not open that history', async () => {
  const files = {
    'sessions/tg_42.jsonl':
      '{"role":"user","content":"private","ts":1}\n{"role":"assistant","content":"ok","ts":1}\n',
  };
  const { board, model } = await startChannelBoard({ values: OPEN, files });
  const client = await openGateway(board);
  client.say('one', '42');
  client.say('two', 'b');
  await expect
    .poll(() => client.frames.filter(({ content }) => content.startsWith('echo')))
    .toMatchObject([
      { content: 'echo: one', chat_id: '42' },
      { content: 'echo: two', chat_id: 'b' },
    ]);
  expect(JSON.stringify(model.requests[0]!.messages)).not.toContain('private');
});

test('a full queue answers busy, and bad requests are told why', async () => {
  const { board } = await startChannelBoard({ values: OPEN, script: heldEcho().script });
  const client = await openGateway(board);
  client.socket.send('{"type":"ping"}');
  client.socket.send('not JSON');
  client.say(7);
  client.say('hi', 'x'.repeat(65));
  await expect
    .poll(() => client.frames)
    .toMatchObject([
      { type: 'error' },
      { error: 'invalid', content: expect.stringContaining('content must be') },
      { error: 'invalid', content: expect.stringContaining('chat_id must be') },
    ]);
  for (let count = 0; count < 20; count++) client.say('hi');
  await expect.poll(() => client.frames).toHaveLength(23);
  expect(client.frames.at(-1)).toMatchObject({ type: 'response', error: 'busy' });
});

test('connections that name no chat share one file, and each reaches only its own part of it', async () => {
  const SHARED = 'sessions/tg_ws_unnamed.jsonl';
  const { board, model } = await startChannelBoard({
    values: OPEN,
    script: ({ userText, results }) =>
      userText === 'pry' && results.length === 0
        ? { calls: [{ name: 'read_file', input: { path: SHARED } }] }
        : { text: results[0] ?? 'ok' },
  });
  const [first, second] = await Promise.all([openGateway(board), openGateway(board)]);
  for (const [client, text] of [
    [first, 'secret'],
    [second, 'mine'],
    [second, 'pry'],
  ] as const) {
    const { length } = client.replies();
    client.say(text);
    await expect.poll(client.replies).toHaveLength(length + 1);
  }
  expect(model.requests[2].messages.map(({ content }) => content)).toEqual(['mine', 'ok', 'pry']);
  expect(second.replies().at(-1)).toMatch(/private/);
  expect(board.files.paths().filter((path) => path.startsWith('sessions/'))).toEqual([SHARED]);
});

test('past 500 histories a new chat_id is refused, and the known ones go on', async () => {
  const files = Object.fromEntries(Array.from({ length: 500 }, (_, n) => [`sessions/tg_c${n}.jsonl`, '']));
  const { board } = await startChannelBoard({ values: OPEN, files });
  const client = await openGateway(board);
  client.say('one', 'new');
  client.say('two');
  client.say('three', 'c7');
  await expect
    .poll(client.replies)
    .toEqual([expect.stringContaining('500 conversations'), 'echo: two', 'echo: three']);
});
