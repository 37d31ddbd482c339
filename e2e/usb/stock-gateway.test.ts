import { expect, test } from 'vitest';
import { startBoard } from '../support/board.ts';
import { startApp } from '../support/engine.ts';
import { createHub, startStockBoard, untilCapable } from '../support/usb.ts';

const gatewayOf = ({ host, gatewayPort }: { host: string; gatewayPort: number }) => ({
  host,
  port: gatewayPort,
});

test.each(['0.1.0', 'latest'] as const)(
  '%s chats by its gateway, with interim frames as status',
  async (stock) => {
    const [board, app] = await Promise.all([startStockBoard({ stock }), startApp()]);
    const { id: boardId, capabilities } = await app.adopt(gatewayOf(board));
    expect(capabilities).toEqual(['chat']);
    expect((await app.adopt(gatewayOf(board))).id).toBe(boardId);

    const send = (text: string) => app.call('chat.send', { boardId, text });
    const [first, second] = await Promise.all([
      send('Remember that 猫 sleeps'),
      send('What do you remember?'),
    ]);
    expect(first).toMatchObject({ state: 'done', reply: expect.stringMatching(/^I wrote/) });
    expect(first.status).toMatch(/mimi.*is \w+.*\.\.\./);
    expect(second.reply).toMatch(/^MEMORY.md says:\n\n- 猫 sleeps/);
    expect(board.files.text('sessions/tg_mimifleet.jsonl')).toContain('猫');

    board.settings.erase('llm_config', 'api_key');
    expect(await send('hi')).toMatchObject({ state: 'failed', error: expect.stringContaining('API key') });
    await expect(app.call('heap.read', { boardId })).rejects.toThrow('over USB only');
  },
);

test('a provisional board takes its MAC from USB, keeps its history, and has both links', async () => {
  const hub = createHub();
  const [board, other, first] = await Promise.all([
    startStockBoard(),
    startStockBoard(),
    startApp({ portSystem: hub.system }),
  ]);
  const { id: otherId } = await first.adopt(gatewayOf(other));
  const { id: provisional } = await first.adopt(gatewayOf(board));
  await first.call('fleet.rename', { boardId: provisional, name: 'hall' });
  await first.call('chat.send', { boardId: provisional, text: 'Remember that it rains' });

  hub.plug('/virtual/ttyACM0', board);
  expect(await first.call('usb.adopt', { port: '/virtual/ttyACM0' })).toMatchObject({
    id: board.id,
    name: 'hall',
  });
  const app = await first.restart();
  expect((await app.call('fleet.list', {})).map(({ id }) => id).sort()).toEqual([board.id, otherId]);
  await untilCapable(app, board.id, 'chat', 'heap', 'files');
  const [{ path }] = await app.call('chat.conversations', { boardId: board.id });
  const { items } = await app.call('chat.history', { boardId: board.id, path, limit: 9 });
  expect(items).toMatchObject([{ turn: { text: 'Remember that it rains' } }]);

  await hub.unplug('/virtual/ttyACM0');
  await expect.poll(() => app.board(board.id)).toMatchObject({ status: 'online', capabilities: ['chat'] });
});

test("our own firmware's gateway is not taken for stock", async () => {
  const settings = [{ namespace: 'gateway_config', key: 'open', value: 'true' }];
  const [board, app] = await Promise.all([startBoard({ light: true, settings }), startApp()]);
  await expect(app.adopt(gatewayOf(board))).rejects.toThrow('No board answers');
});
