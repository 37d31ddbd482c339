import { createHash } from 'node:crypto';
import { beforeAll, expect, test, vi } from 'vitest';
import { startModel } from '../stand-ins/model.ts';
import { useCli } from './cli.ts';

const cli = useCli();
let id;

beforeAll(async () => {
  const [sim] = await Promise.all([cli.sim(1, '--pairable', '--light'), cli.serve()]);
  const [board] = sim.boards;
  id = board.id;
  expect(Object.keys(board)).toEqual(['id', 'host', 'port', 'gatewayPort', 'serial']);
  expect(await cli.json('adopt', id)).toEqual([{ id, name: expect.any(String) }]);
});

test('a renamed board is listed, and answers to its name', async () => {
  expect(await cli.json('name', id, 'lab.2')).toEqual({ id, name: 'lab.2' });
  expect(await cli.json('adopt', 'lab.2')).toEqual([{ id, name: 'lab.2' }]);
  expect(await cli.json('list', '--wait', '0')).toContainEqual({
    id,
    name: 'lab.2',
    status: 'online',
    kind: 'managed',
    version: '1.0.0',
    address: expect.stringMatching(/^127\.0\.0\.1:\d+$/),
  });
  const heap = await cli.json('heap', 'lab.2');
  expect(heap.totalFree).toBe(heap.internalFree + heap.psramFree);
});

test('a pin is driven, read and released, and a reserved one is refused', async () => {
  expect(await cli.json('gpio', id, '5', 'high')).toEqual({ pin: 5, mode: 'output', level: 1 });
  expect((await cli.run('gpio', id)).stdout).toMatch(/^ +5 +output +high +set by /m);
  await cli.json('gpio', id, '5', '--label', 'Pump', '--at-boot', 'low');
  expect(await cli.json('gpio', id, 'pump', 'toggle')).toEqual({
    pin: 5,
    mode: 'output',
    level: 0,
    label: 'Pump',
    atBoot: 0,
  });
  expect(await cli.json('gpio', id, '5', 'release')).toMatchObject({ pin: 5, mode: 'input' });
  expect((await cli.failing(1, 'gpio', id, '19', 'high')).error.message).toMatch(/USB/);
});

test('a file goes to the board and comes back byte for byte, however full the pipe gets', async () => {
  const content = Buffer.from(Array.from({ length: 300_000 }, (_, index) => (index * 7) % 256));
  const listed = {
    path: 'notes/记忆.bin',
    size: content.length,
    sha256: createHash('sha256').update(content).digest('hex'),
  };
  expect(await cli.json('files', 'put', id, listed.path, cli.write('local.bin', content))).toEqual(listed);
  expect(await cli.json('files', 'ls', id)).toContainEqual(listed);
  expect((await cli.run('files', 'cat', id, listed.path)).bytes.equals(content)).toBe(true);

  const unread = cli.start('files', 'cat', id, listed.path);
  unread.child.stdout.destroy();
  expect(await unread.ended).toMatchObject({ status: 0, stderr: '' });
});

test('chat uses a key read from a file, reports tool calls, and shows the reply inert', async () => {
  const reply = 'Done.\x1b]0;owned\x07';
  const call = { name: 'gpio_write', input: { pin: 4, state: 1 } };
  const model = await startModel(({ results }) => (results.length > 0 ? { text: reply } : { calls: [call] }));
  const key = cli.write('key.txt', '\ufeffsk-test-key\r\n');
  const [{ settings }] = await cli.json('config', id, `llm.baseUrl=${model.url}`, `llm.apiKey=@${key}`);
  expect(settings).toMatchObject({ 'llm.baseUrl': model.url, 'llm.apiKey': '********' });

  expect(await cli.json('chat', id, 'Lights', 'on')).toEqual({
    reply,
    tools: [{ ...call, result: expect.any(String) }],
  });
  expect(model.requests[0].headers.authorization).toBe('Bearer sk-test-key');
  expect((await cli.run('chat', id)).stdout).toMatch(
    /Lights on[^]*\[gpio_write\][^]*Done\.\\u001b\]0;owned\\u0007/,
  );

  await cli.failing(2, 'chat', 'all', 'Lights on');
  expect(model.requests).toHaveLength(2);
  expect(await cli.json('--yes', 'chat', 'all', 'Again', '--conversation', 'garden')).toMatchObject([
    { id, reply },
  ]);
});

test.skipIf(process.platform === 'win32')('Ctrl-C stops the turn on the board', async () => {
  const asked = Promise.withResolvers();
  const model = await startModel(() => new Promise(() => asked.resolve()));
  await cli.json('config', id, `llm.baseUrl=${model.url}`);
  const chat = cli.start('chat', id, 'Think for ever');
  await asked.promise;
  expect(await chat.stop('SIGINT')).toMatchObject({ status: 1, stderr: expect.stringContaining('stopped') });
  expect((await cli.json('chat', id)).items.at(-1).turn.state).toBe('stopped');
});

test('logs --follow goes on from the stored lines, one document each, without repeats', async () => {
  const stored = await cli.json('logs', id);
  const follower = cli.start('logs', id, '--follow', '--json');
  await expect.poll(() => follower.documents().length).toBeGreaterThanOrEqual(stored.length);
  const before = follower.documents().length;
  await cli.json('config', id, 'timezone=CET-1');
  await expect.poll(() => follower.documents().length).toBeGreaterThan(before);
  const followed = follower.documents();
  expect(followed.slice(0, stored.length)).toEqual(stored);
  expect(new Set(followed.map((entry) => entry.id)).size).toBe(followed.length);
  expect(await cli.json('logs', id, '--search', 'no line says this')).toEqual([]);
});

test('an inbox item is listed, and can be answered once', async () => {
  // A job for a chat that is not allowed leaves a notice.
  const job = { id: '0a1b2c3d', name: 'stretch', kind: 'at', at_epoch: 1_780_000_000, message: 'Stand up' };
  const jobs = JSON.stringify({ jobs: [{ ...job, channel: 'telegram', chat_id: '42' }] });
  await cli.json('files', 'put', id, 'cron.json', cli.write('cron.json', jobs));
  const notice = await vi.waitUntil(
    async () => (await cli.json('inbox', id)).find(({ text }) => text.includes('stretch')),
    { timeout: 20_000, interval: 250 },
  );
  expect(await cli.json('inbox', id, 'decline', notice.id)).toEqual({ id: notice.id, approved: false });
  expect((await cli.failing(1, 'inbox', id, 'approve', notice.id)).error.code).toBe('not-found');
});

test('--interface fixes the networks that are looked on', async () => {
  const { interfaces, confined } = await cli.json('interfaces');
  expect({ interfaces, confined }).toMatchObject({ interfaces: [{ address: '127.0.0.1' }], confined: true });
  expect((await cli.failing(1, 'interfaces', interfaces[0].name, 'off')).error.message).toMatch(/fixed/);
});

test('logs are narrowed by tag and time, and samples are exported and compared', async () => {
  const lines = await cli.json('logs', id, '--tag', 'boot', '--since', '1h');
  expect(lines.map(({ tag }) => tag)).toEqual(['boot']);
  const [csv, compared] = await Promise.all([
    cli.run('heap', 'all', '--csv'),
    cli.json('heap', 'all', '--compare', 'version'),
  ]);
  expect(csv.stdout).toMatch(new RegExp(`time,board,name.*\\r\\n[\\d:.TZ-]+,${id},`));
  expect(compared).toMatchObject([{ label: '1.0.0', internal: { last: expect.any(Number) } }]);
});
