import { expect, test } from 'vitest';
import { startModel } from '../stand-ins/model.ts';
import { startPaired } from '../support/engine.ts';

const session = (...texts: string[]) =>
  texts
    .map(
      (content, index) =>
        `${JSON.stringify({ role: index % 2 ? 'assistant' : 'user', content, ts: 1.7e9 })}\n`,
    )
    .join('');

test('conversations keep their own context, and a reply is unread, once, until it is read', async () => {
  const files = {
    'sessions/tg_42.jsonl': session('Hi', 'Hello'),
    'sessions/tg_heartbeat.jsonl': session('Check', 'OK'),
  };
  const [{ app, board, boardId }, model] = await Promise.all([startPaired({ files }), startModel()]);
  await app.call('files.sync', { boardId });
  expect(await app.call('chat.unread', {}), 'history is no news').toEqual([]);
  for (const [path, text] of Object.entries(files))
    board.files.put(path, Buffer.from(text + session('And?', 'More')));
  await board.reset();
  await expect.poll(() => app.call('chat.unread', {})).toEqual([boardId]);

  await app.call('settings.set', { boardId, values: { 'llm.baseUrl': model.url } });
  const main = await app.call('chat.send', { boardId, text: 'About the cat' });
  const garden = await app.call('chat.send', { boardId, text: 'About tomatoes', chatId: 'garden' });
  expect(JSON.stringify(model.requests[1].messages)).not.toContain('the cat');
  await expect(app.call('chat.send', { boardId, text: 'x', chatId: '../x' })).rejects.toMatchObject({
    code: 'invalid',
  });

  await app.call('files.sync', { boardId });
  const listed = await app.call('chat.conversations', { boardId });
  expect(listed.map(({ chatId, title, unread }) => [chatId, title, unread])).toEqual([
    ['main', 'About the cat', 1],
    ['garden', 'About tomatoes', 1],
    ['42', 'Hi', 1],
    ['heartbeat', 'Check', 0],
  ]);
  expect((await app.call('chat.history', { boardId, path: listed[1].path, limit: 9 })).items).toEqual([
    { kind: 'turn', turn: garden },
  ]);

  await app.call('chat.markRead', { boardId, chat: { turnId: main.id } });
  await app.call('chat.markRead', { boardId, chat: { path: listed[1].path } });
  expect(await app.call('chat.unread', {})).toEqual([boardId]);
  await app.call('chat.markRead', { boardId, chat: { path: listed[2].path } });
  expect(await app.call('chat.unread', {})).toEqual([]);
});
