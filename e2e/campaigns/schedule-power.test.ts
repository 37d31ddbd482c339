import { expect, test } from 'vitest';
import { OWNER } from '../support/channel-board.ts';
import { startScheduleBoard } from '../support/schedule-board.ts';

test('a power cut at any write while a reminder fires neither loses nor repeats it', async () => {
  const { board, model, telegram, tool, jobs, notices } = await startScheduleBoard();
  const runsOf = (message: string) => model.requests.filter(({ userText }) => userText === message).length;
  const isQuiet = () => !board.settings.get('mimi_state', 'out_telegram');
  async function schedule(message: string) {
    await tool('cron_add', { name: 'tea', message, schedule_type: 'at', delay_s: 30 });
    await expect.poll(isQuiet).toBe(true);
  }
  await schedule('counted');
  const before = board.counters.flashWrites;
  await board.advance(30_000);
  await expect.poll(() => telegram.texts(OWNER).includes('echo: counted') && isQuiet()).toBe(true);
  const writes = board.counters.flashWrites - before;
  expect(writes).toBeGreaterThan(4);

  for (let write = 1; write <= writes; write++) {
    const message = `reminder ${write}.`;
    const heard = () => telegram.texts(OWNER).filter((text) => text.includes(message));
    await schedule(message);
    await Promise.all([board.cutPowerAtWrite(write), board.advance(30_000)]);
    await board.powerOn();
    await expect.poll(async () => `${heard()} ${await notices()}`).toContain(message);
    await expect.poll(jobs).toEqual([]);
    await expect.poll(isQuiet).toBe(true);
    expect(await tool('cron_list')).toBe('No cron jobs scheduled.');
    expect(Math.max(runsOf(message), heard().length), message).toBeLessThan(2);
  }
});
