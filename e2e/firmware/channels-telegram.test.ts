import { expect, test } from 'vitest';
import { refusal, startTelegram, TELEGRAM_TOKEN } from '../stand-ins/telegram.ts';
import {
  afterWaiting,
  heldEcho,
  OWNER,
  startChannelBoard,
  startTelegramBoard,
  telegramValues,
} from '../support/channel-board.ts';

test("a message is answered in HTML, in stock's session file, and its offset is saved where stock saves it", async () => {
  const { board, telegram } = await startTelegramBoard();
  telegram.receive(OWNER, '**你好** 1 < 2 😀');
  await expect
    .poll(() => telegram.sent)
    .toEqual([{ chatId: `${OWNER}`, text: 'echo: 你好 1 < 2 😀', html: 'echo: <b>你好</b> 1 &lt; 2 😀' }]);
  await expect.poll(() => telegram.unconfirmed).toEqual([]);
  expect(board.settings.get('tg_config', 'update_offset')).toBe('1001');
  expect(board.files.text(`sessions/tg_${OWNER}.jsonl`)).toContain('你好');
  expect(JSON.stringify(board.logs())).not.toMatch(/你好|stand-in-token/);
});

test('what stock had handled is not run again', async () => {
  const telegram = await startTelegram();
  telegram.receive(OWNER, 'old');
  telegram.receive(OWNER, 'new');
  await startChannelBoard({
    values: telegramValues(telegram),
    settings: [{ namespace: 'tg_config', key: 'update_offset', type: 'i64', value: '1001' }],
  });
  await expect.poll(() => telegram.texts(OWNER)).toEqual(['echo: new']);
});

test('ids that start lower after an idle week are heard, also across a reboot', async () => {
  const { board, telegram } = await startTelegramBoard();
  telegram.receive(OWNER, 'one');
  await expect.poll(() => telegram.sent.length === 1 && telegram.polls.at(-1)?.offset).toBe(1001);
  telegram.endPoll();
  await expect.poll(afterWaiting(board, () => telegram.polls.at(-1)?.offset)).toBeUndefined();
  board.cutPower();
  telegram.restartIdsAt(7);
  telegram.receive(OWNER, 'two');
  await board.powerOn();
  await expect.poll(() => telegram.texts(OWNER)).toEqual(['echo: one', 'echo: two']);
});

test('typing shows for as long as the turn runs, and /stop ends it', async () => {
  const { board, telegram } = await startTelegramBoard({ script: heldEcho().script });
  telegram.receive(OWNER, 'think hard');
  await expect.poll(afterWaiting(board, () => telegram.typing.length)).toBeGreaterThan(2);
  telegram.receive(OWNER, '/stop');
  await expect.poll(() => telegram.texts(OWNER)).toEqual(['Stopped.']);
});

test('a long reply arrives whole, with no piece refused', async () => {
  const text = '汉字😀<&>'.repeat(1500);
  const { telegram } = await startTelegramBoard({ script: () => ({ text }) });
  telegram.receive(OWNER, 'go');
  await expect.poll(() => telegram.texts(OWNER).join('')).toBe(text);
  expect(telegram.sent).toHaveLength(3);
  expect(telegram.refused).toEqual([]);
});

test('markup that Telegram refuses is sent again as plain text', async () => {
  const { telegram } = await startTelegramBoard();
  telegram.sendFaults.push(refusal(400, "Bad Request: can't parse entities"));
  telegram.receive(OWNER, '**hi**');
  await expect.poll(() => telegram.sent).toMatchObject([{ text: 'echo: **hi**', html: null }]);
});

test('a rate limit is waited out, and replies keep their order', async () => {
  const { board, telegram, model } = await startTelegramBoard();
  telegram.sendFaults.push(refusal(429, 'Too Many Requests', { retry_after: 600 }));
  telegram.receive(OWNER, 'one');
  telegram.receive(OWNER, 'two');
  await expect.poll(() => JSON.stringify(board.logs())).toContain('Will send again');
  await board.advance(400_000);
  await expect.poll(() => model.requests).toHaveLength(2);
  expect(telegram.sent).toEqual([]);
  await board.advance(200_000);
  await expect.poll(() => telegram.texts(OWNER)).toEqual(['echo: one', 'echo: two']);
});

test('a reply that cannot be delivered goes to the inbox, and the next one is sent', async () => {
  const { telegram, notices } = await startTelegramBoard();
  telegram.sendFaults.push(refusal(403, 'Forbidden: bot was blocked by the user'));
  telegram.receive(OWNER, 'one');
  telegram.receive(OWNER, 'two');
  await expect.poll(() => telegram.texts(OWNER)).toEqual(['echo: two']);
  expect(await notices()).toMatch(/blocked by the user.*echo: one/);
});

test('a backlog beyond the queue is answered busy, and every message gets one answer', async () => {
  const { script, release } = heldEcho();
  const { telegram } = await startTelegramBoard({ script });
  for (let count = 0; count < 50; count++) telegram.receive(OWNER, `${count}`);
  await expect.poll(() => telegram.unconfirmed).toEqual([]);
  await expect.poll(() => telegram.texts(OWNER)[0]).toContain('busy');
  release();
  await expect.poll(() => telegram.sent).toHaveLength(50);
  expect(telegram.texts(OWNER).filter((text) => text.startsWith('echo'))).toHaveLength(16);
});

test('a picture and an overlong text are each told why they were not read', async () => {
  const { telegram, model } = await startTelegramBoard();
  telegram.receive(OWNER, undefined);
  telegram.receive(OWNER, '😀'.repeat(4097));
  await expect
    .poll(() => telegram.texts(OWNER))
    .toEqual(['I can only read text messages.', expect.stringContaining('I could not take that message')]);
  expect(model.requests).toEqual([]);
});

test('a second poller is reported, and the board comes back when it leaves', async () => {
  const { board, telegram, notices } = await startTelegramBoard();
  await expect.poll(telegram.isPolled).toBe(true);
  await fetch(`${telegram.url}/bot${TELEGRAM_TOKEN}/getUpdates`, { method: 'POST', body: '{}' });
  await expect.poll(notices).toContain('Another board or program uses this token');
  telegram.receive(OWNER, 'back');
  await expect.poll(afterWaiting(board, () => telegram.texts(OWNER), 30_000)).toEqual(['echo: back']);
});

test("another service's webhook is reported and left alone", async () => {
  const telegram = await startTelegram();
  telegram.webhook = true;
  const { notices } = await startChannelBoard({ values: telegramValues(telegram) });
  await expect.poll(notices).toContain('Delete the webhook');
  expect(telegram.refused).toHaveLength(1);
});

test('a wrong token is named, and the right one works at once', async () => {
  const { telegram, notices, set } = await startTelegramBoard({ values: { 'telegram.token': '99:wrong' } });
  await expect.poll(notices).toContain('Check telegram.token');
  telegram.receive(OWNER, 'hi');
  await set({ 'telegram.token': TELEGRAM_TOKEN });
  await expect.poll(() => telegram.texts(OWNER)).toEqual(['echo: hi']);
});

test('polling carries on after Wi-Fi drops', async () => {
  const { board, telegram } = await startTelegramBoard();
  await expect.poll(telegram.isPolled).toBe(true);
  board.dropWifi();
  telegram.receive(OWNER, 'hi');
  await expect.poll(afterWaiting(board, () => telegram.texts(OWNER))).toEqual(['echo: hi']);
});
