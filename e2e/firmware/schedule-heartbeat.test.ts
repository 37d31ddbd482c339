import { expect, test } from 'vitest';
import { startChannelBoard } from '../support/channel-board.ts';
import { startScheduleBoard } from '../support/schedule-board.ts';

const HALF_HOUR = 30 * 60_000;
const TASK = { 'HEARTBEAT.md': '# Tasks\n- [ ] check the tank\n' };

test('a task starts a turn every half hour, and only news reaches the inbox', async () => {
  const answers = ['HEARTBEAT_OK', 'The tank is low.'];
  const { board, model, notices } = await startChannelBoard({
    files: TASK,
    script: () => ({ text: answers.shift() }),
  });
  await board.advance(HALF_HOUR);
  await expect.poll(() => board.files.text('sessions/tg_heartbeat.jsonl')).toContain('"HEARTBEAT_OK"');
  await board.advance(HALF_HOUR);
  await expect.poll(notices).toBe('Heartbeat: The tank is low.');
  expect(model.requests).toHaveLength(2);
});

test.each([
  [
    'holds only headings and ticked boxes',
    { files: { 'HEARTBEAT.md': '\ufeff# Tasks\r\n\r\n  - [X] a\r\n* [x] b\r\n' } },
  ],
  ['is switched off', { files: TASK, values: { 'heartbeat.minutes': '0' } }],
  ['has no clock', { files: TASK, clock: 'unset' as const }],
])('a heartbeat that %s spends no credit', async (_, options) => {
  const { board, fired } = await startScheduleBoard({ values: { 'heartbeat.minutes': '1' }, ...options });
  await board.advance(70_000);
  await fired();
  expect(board.files.paths()).not.toContain('sessions/tg_heartbeat.jsonl');
});

test('a new interval applies at once', async () => {
  const { board, model, set } = await startChannelBoard({ files: TASK });
  await set({ 'heartbeat.minutes': '5' });
  await board.advance(5 * 60_000);
  await expect.poll(() => model.requests[0]?.userText).toContain('HEARTBEAT.md');
});
