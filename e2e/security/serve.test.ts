import { on, once } from 'node:events';
import { request } from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { PARAMS } from '../../app/api/methods.ts';
import { useCli } from '../cli/cli.ts';

const cli = useCli();
const FOREIGN_HOSTS = [
  'example.test',
  '127.0.0.1.example.test',
  'localhost.example.test:80',
  'evil127.0.0.1',
];
let server: URL;
let token: string;
const sockets: WebSocket[] = [];

beforeAll(async () => {
  server = new URL((await cli.serve()).documents()[0].url);
  token = server.hash.replace('#token=', '');
});
afterAll(() => sockets.forEach((socket) => socket.terminate()));

/** Each is sent to the test's own server, whatever its headers name. */
const foreignHeaders = () => [
  ...FOREIGN_HOSTS.flatMap((host) => [
    { host },
    { host, origin: `http://${host}` },
    { origin: `http://${host}` },
  ]),
  ...['null', '', 'file://', 'http://127.0.0.1:1', `https://${server.host}`].map((origin) => ({ origin })),
];

async function open(protocols: string[], headers = {}, path = '/api') {
  const socket = new WebSocket(`ws://${server.host}${path}`, protocols, { headers });
  sockets.push(socket.on('error', () => undefined));
  await once(socket, 'open');
  return socket;
}

async function statusOf(path: string, options = {}, body = '') {
  const sent = request({ host: server.hostname, port: server.port, path, agent: false, ...options });
  const [response] = await once(sent.end(body), 'response');
  return response.resume().statusCode;
}

test('the socket needs the whole token, as its subprotocol and nowhere else', async () => {
  await open([token], { origin: server.origin });
  for (const offered of [
    [],
    ['0'.repeat(token.length)],
    [token.slice(1)],
    [`${token}0`],
    [token.toUpperCase()],
  ])
    await expect(open(offered)).rejects.toThrow('403');
  await expect(open([], { authorization: `Bearer ${token}`, cookie: `token=${token}` })).rejects.toThrow(
    '403',
  );
  await expect(open([], {}, `/api?token=${token}`)).rejects.toThrow('403');
});

test('a foreign Origin or Host is refused, on the socket despite the token, and on HTTP', async () => {
  expect(await statusOf('/')).toBe(200);
  for (const headers of foreignHeaders()) {
    await expect(open([token], headers), JSON.stringify(headers)).rejects.toThrow('403');
    for (const method of ['GET', 'HEAD', 'POST', 'OPTIONS'])
      expect(await statusOf('/', { method, headers }), JSON.stringify(headers)).toBe(403);
  }
});

test('HTTP gives the page and nothing else: no method, and no file beside it', async () => {
  for (const method of [...Object.keys(PARAMS), 'constructor', '__proto__'])
    expect(await statusOf(`/api/${method}`, { method: 'POST' }, '{}'), method).toBe(404);
  const outside = [
    '/../main/index.js',
    '/%2e%2e/%2e%2e/package.json',
    '/..%5c..%5cpackage.json',
    '/%',
    '/%00',
  ];
  const inherited = Object.getOwnPropertyNames(Object.prototype).flatMap((name) => [`/${name}`, `/${name}/`]);
  for (const path of ['/api', ...outside, ...inherited]) expect(await statusOf(path), path).toBe(404);
  expect(await statusOf('/')).toBe(200);
});

test('a message that is no call closes its socket, and the server carries on', async () => {
  const broken = await open([token]);
  broken.send('null');
  await once(broken, 'close');
  const socket = await open([token]);
  socket.send(JSON.stringify({ t: 'q', i: '1', m: 'call', a: ['fleet.list', {}] }));
  // Other tests' boards announce themselves on loopback, so events may come first and the list may hold some.
  for await (const [message] of on(socket, 'message')) {
    const { i, r } = JSON.parse(String(message));
    if (i === '1') return expect(r).toEqual({ result: expect.any(Array) });
  }
});
