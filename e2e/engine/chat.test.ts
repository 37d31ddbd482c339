import { expect, test } from 'vitest';
import { APP_SESSION_PATH } from '../../firmware/protocol/sessions.ts';
import type { Script } from '../stand-ins/model-script.ts';
import { startModel } from '../stand-ins/model.ts';
import { startPaired, type TestApp } from '../support/engine.ts';

async function startChatting(script?: Script) {
  const [model, paired] = await Promise.all([startModel(script), startPaired()]);
  await paired.app.call('settings.set', { boardId: paired.boardId, values: { 'llm.baseUrl': model.url } });
  return { ...paired, model };
}

const history = async (app: TestApp, boardId: string) =>
  (await app.call('chat.history', { boardId, path: APP_SESSION_PATH, limit: 50 })).items;

test('a turn shows once in the history with its tools, and its effects in files, pins, logs and heap', async () => {
  const calls = [
    { name: 'write_file', input: { path: 'memory/MEMORY.md', content: '团子 🐱' } },
    { name: 'gpio_write', input: { pin: 4, state: 1 } },
  ];
  const { app, boardId } = await startChatting(({ results }) =>
    results.length ? { text: 'Done.' } : { calls },
  );
  const turn = await app.call('chat.send', { boardId, text: 'Go\u2028on' });
  expect(turn).toMatchObject({ state: 'done', reply: 'Done.', tools: calls });

  const readMemory = () => app.call('files.read', { boardId, path: 'memory/MEMORY.md' });
  await expect.poll(async () => Buffer.from((await readMemory()).data, 'base64').toString()).toBe('团子 🐱');
  await app.call('files.sync', { boardId });
  expect(await history(app, boardId)).toEqual([{ kind: 'turn', turn }]);
  expect(await app.call('gpio.list', { boardId })).toContainEqual({
    pin: 4,
    mode: 'output',
    level: 1,
    blocked: null,
    changed: { by: 'the agent (app)', at: expect.any(Number) },
  });
  await expect
    .poll(() => app.call('logs.query', { boardIds: [boardId], search: 'GPIO_write', limit: 9 }))
    .toHaveLength(1);
  const range = { boardId, from: 0, to: Date.now() + 60_000, maxPoints: 100 };
  const marks = async () => (await app.call('heap.history', range)).marks.map(({ kind }) => kind);
  await expect.poll(async () => (await marks()).sort()).toEqual(['boot', 'turn-end', 'turn-start']);
});

test('a turn that ends while the app is closed is there when it opens', async () => {
  const release = Promise.withResolvers<null>();
  const { app, model, boardId } = await startChatting(() => release.promise.then(() => ({ text: 'Late.' })));
  void app.call('chat.send', { boardId, text: 'Hello' }).catch(() => 'The app is closed first.');
  await expect.poll(() => model.requests.length).toBe(1);
  await app.stop();
  release.resolve(null);

  const again = await app.restart();
  await expect
    .poll(() => history(again, boardId))
    .toMatchObject([{ turn: { state: 'done', reply: 'Late.' } }]);
});

test('a turn cut off by a power cut is reported as failed, and not run again', async () => {
  const { app, board, model, boardId } = await startChatting(() => new Promise(() => undefined));
  const turn = app.call('chat.send', { boardId, text: 'Hello' });
  await expect.poll(() => model.requests.length).toBe(1);
  await board.reset();
  expect(await turn).toMatchObject({ state: 'failed', error: expect.stringMatching(/restart|reboot/i) });
  expect(model.requests).toHaveLength(1);
});

test('logs are stored once, however often the app returns', async () => {
  const { app, boardId, board } = await startPaired();
  const query = { boardIds: [boardId], limit: 1000 };
  await app.call('logs.query', query);
  const again = await (await app.restart()).restart();
  await again.untilStatus(boardId, 'online');
  const stored = async () => (await again.call('logs.query', query)).map(({ text }) => text);
  await expect.poll(stored).toEqual(board.logs().map(({ text }) => text));
});
