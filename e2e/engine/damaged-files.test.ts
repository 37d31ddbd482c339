import { expect, test } from 'vitest';
import { APP_SESSION_PATH } from '../../firmware/protocol/sessions.ts';
import { startModel } from '../stand-ins/model.ts';
import { base64, startPaired } from '../support/engine.ts';

const MEMORY = 'memory/MEMORY.md';

test('a file that will not read is reported, stops neither boot, chat nor sync, and can be put back', async () => {
  const model = await startModel(({ userText }) =>
    userText === 'hang' ? new Promise(() => undefined) : { text: 'Hi' },
  );
  const { app, board, boardId } = await startPaired({ files: { [MEMORY]: 'The cat is Tuanzi.' } });
  await app.call('settings.set', { boardId, values: { 'llm.baseUrl': model.url } });
  void app.call('chat.send', { boardId, text: 'hang' }).catch(() => 'The app is closed first.');
  await expect.poll(() => model.requests.length).toBe(1);
  await app.call('files.sync', { boardId });
  const lastGood = new Map<string, string>();
  for (const path of [MEMORY, APP_SESSION_PATH])
    lastGood.set(path, (await app.call('files.read', { boardId, path })).data);
  await app.stop();

  board.cutPower();
  board.files.damaged.add(MEMORY).add(APP_SESSION_PATH);
  board.files.put('new.md', 'new');
  await board.powerOn();
  const again = await app.restart();
  await again.untilStatus(boardId, 'online');
  expect(board.counters.crashes).toBe(0);

  await again.call('files.sync', { boardId });
  expect(await again.call('files.read', { boardId, path: 'new.md' })).toMatchObject({ data: base64('new') });
  expect(await again.call('inbox.list', { boardId })).toContainEqual(
    expect.objectContaining({ text: expect.stringContaining(`${MEMORY} is damaged`) }),
  );

  const putBack = async (path: string) => {
    await again.call('files.write', { boardId, path, data: lastGood.get(path)! });
    expect(board.files.damaged.has(path)).toBe(false);
  };
  await putBack(APP_SESSION_PATH);
  expect(await again.call('chat.send', { boardId, text: 'Hello' })).toMatchObject({ state: 'done' });
  await putBack(MEMORY);
  expect(board.files.text(MEMORY)).toBe('The cat is Tuanzi.');
});
