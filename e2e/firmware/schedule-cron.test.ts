import { expect, test } from 'vitest';
import { openGateway, OWNER } from '../support/channel-board.ts';
import { cronFile, epoch, NOON, startScheduleBoard, stockJob } from '../support/schedule-board.ts';

const MINUTE = 60_000;
const BERLIN = { timezone: 'CET-1CEST,M3.5.0,M10.5.0/3' };
const TEA = { name: 'tea', message: 'tea is ready' };

test.each([
  ['an ordinary day', '2027-02-01T12:00+01:00'],
  ['the change to summer time', '2027-03-28T01:58+01:00'],
  ['the change back', '2027-10-31T02:58+02:00'],
])('a five-minute reminder survives a reboot and fires once, across %s', async (_, start) => {
  const { board, tool, fired, jobs } = await startScheduleBoard({ clock: Date.parse(start), values: BERLIN });
  await tool('cron_add', { ...TEA, schedule_type: 'at', delay_s: 300 });
  await board.advance(MINUTE);
  await board.reset();
  await board.advance(3 * MINUTE);
  expect(await fired()).toEqual([]);
  await board.advance(MINUTE);
  expect(await fired()).toEqual(['echo: tea is ready']);
  await board.reset();
  await board.advance(2 * MINUTE);
  expect(await fired()).toHaveLength(1);
  expect(jobs()).toEqual([]);
});

test('every day at 8 stays at 8 across summer time', async () => {
  const clock = Date.parse('2027-03-27T07:58+01:00');
  const { board, tool, fired, jobs } = await startScheduleBoard({ clock, values: BERLIN });
  await tool('cron_add', { ...TEA, schedule_type: 'every', interval_s: 86400, local_time: '08:00' });
  expect(jobs()[0].next_run).toBe(epoch('2027-03-27T08:00+01:00'));
  await board.advance(2 * MINUTE);
  expect(await fired()).toHaveLength(1);
  expect(jobs()[0].next_run).toBe(epoch('2027-03-28T08:00+02:00'));
});

test('jobs wait for the clock, and one that missed a week of runs fires once', async () => {
  const files = cronFile(stockJob({ next_run: NOON - 7 * 86400 }));
  const { board, app, tool, fired, jobs } = await startScheduleBoard({ clock: 'unset', files });
  await board.advance(MINUTE);
  expect(await fired()).toEqual([]);
  expect(await tool('cron_add', { ...TEA, schedule_type: 'at', delay_s: 5 })).toContain(
    'does not know the time',
  );
  await (await app()).call('subscribe', { afterLog: 0, afterSample: 0, now: NOON * 1000 });
  expect(await fired()).toEqual(['echo: water the plants']);
  expect(jobs()[0].next_run).toBe(NOON + 3600);
});

test.each([
  [10, 'output'],
  [16, 'unset'],
])('a job that is %i minutes late leaves its pin as %s', async (minutes, mode) => {
  const job = stockJob({ message: 'gpio_write {"pin":4,"state":1}', next_run: NOON - minutes * 60 });
  const { board, inbox } = await startScheduleBoard({ files: cronFile(job) });
  await expect.poll(async () => board.pins.read(4).level + (await inbox('confirmation')).length).toBe(1);
  expect(board.pins.read(4).mode).toBe(mode);
});

test('a Telegram message that waited over 15 minutes sets no pin unconfirmed', async () => {
  const { board, telegram, inbox } = await startScheduleBoard();
  telegram.receive(OWNER, 'gpio_write {"pin":4,"state":1}', { date: NOON - 16 * 60 });
  await expect.poll(() => inbox('confirmation')).toHaveLength(1);
  expect(board.pins.read(4).mode).toBe('unset');
});

test('a reminder still arrives when the model fails, but not every minute', async () => {
  const script = () => Promise.reject(new Error('no credit'));
  const files = cronFile(stockJob({ interval_s: 60, next_run: NOON }));
  const { board, model, telegram } = await startScheduleBoard({ script, files });
  await expect.poll(() => telegram.sent).toHaveLength(1);
  await board.advance(MINUTE);
  await expect.poll(() => model.requests).toHaveLength(2);
  telegram.receive(OWNER, 'hi');
  await expect
    .poll(() => telegram.texts(OWNER))
    .toEqual([
      expect.stringMatching(/water the plants.*no credit/s),
      expect.stringMatching(/^Sorry.*no credit/s),
    ]);
});

test('a job from stock waits, unspent, until its chat is allowed', async () => {
  const files = cronFile(stockJob({ chat_id: '42', kind: 'at', at_epoch: NOON, delete_after_run: true }));
  const { board, telegram, fired, notices, set } = await startScheduleBoard({ files });
  await fired();
  expect(await notices()).toBe('The jobs of chat 42, such as "water", wait until it is in telegram.allow.');
  expect(board.files.text('cron.json')).toBe(files['cron.json']);
  await set({ 'telegram.allow': '42' });
  await expect.poll(() => telegram.texts(42)).toEqual(['echo: water the plants']);
});

test("a gateway client's job comes back to it, or to the inbox once it has left", async () => {
  const { board, notices } = await startScheduleBoard({ values: { 'gateway.open': 'true' } });
  const [asker, other] = [await openGateway(board), await openGateway(board)];
  asker.say(`cron_add ${JSON.stringify({ ...TEA, schedule_type: 'every', interval_s: 120 })}`);
  await expect.poll(asker.replies).toHaveLength(1);
  await board.advance(2 * MINUTE);
  await expect.poll(() => asker.replies()[1]).toBe('echo: tea is ready');
  asker.socket.close();
  await asker.closed;
  await board.advance(2 * MINUTE);
  await expect.poll(notices).toContain('echo: tea is ready');
  expect(other.frames).toEqual([]);
});

test('a job that stock took on Feishu, and so stored with no chat, runs and is heard in the app', async () => {
  const { board, notices } = await startScheduleBoard({
    files: cronFile(stockJob({ channel: 'feishu', chat_id: 'cron', next_run: NOON + 5 })),
  });
  await board.advance(5000);
  await expect.poll(notices).toBe('echo: water the plants');
});

test('the model is told that a job is due now, and is told nothing of the kind for a message', async () => {
  const { model, fired } = await startScheduleBoard({
    files: cronFile(stockJob({ message: 'Remind me to water the plants', next_run: NOON })),
  });
  await fired();
  const told = model.requests.map(({ userText, system }) => [
    userText,
    system.includes('do not schedule it again'),
  ]);
  expect(Object.fromEntries(told)).toEqual({ 'Remind me to water the plants': true, 'cron_list {}': false });
});

test("in the default zone, stock's jobs keep their instant, and its notes for the day are loaded", async () => {
  // 17:00 in stock's zone, and already the next day in ours.
  const due = epoch('2027-02-01T17:00-08:00');
  const { board, model, fired, jobs } = await startScheduleBoard({
    clock: (due - 30) * 1000,
    files: {
      ...cronFile(stockJob({ interval_s: 86_400, next_run: due })),
      'memory/daily/2027-02-01.md': 'Bought seeds',
    },
  });
  expect(await fired()).toEqual([]);
  await board.advance(30_000);
  expect(await fired()).toHaveLength(1);
  expect(jobs()[0].next_run).toBe(due + 86_400);
  expect(model.requests[0].system).toMatch(/2027-02-02\.[^]*Bought seeds/);
});

test("a job in another chat, which would see that chat's history, waits for the owner", async () => {
  const { app, inbox, tool, jobs } = await startScheduleBoard({ files: cronFile() });
  const job = { ...TEA, schedule_type: 'at', delay_s: 300, channel: 'app', chat_id: 'main' };
  expect(await tool('cron_add', job)).toMatch(/not done yet.*another chat/);
  expect(jobs()).toEqual([]);
  const [{ id, text }] = await inbox('confirmation');
  expect(text).toContain('for app:main');
  await (await app()).call('inbox.answer', { id, approve: true });
  expect(jobs()).toHaveLength(1);

  const order = `cron_add ${JSON.stringify({ ...job, channel: 'telegram', chat_id: `${OWNER}` })}`;
  await (await app()).call('chat.send', { turnId: 'own', chatId: 'main', text: order });
  await expect.poll(jobs).toHaveLength(2);
});
