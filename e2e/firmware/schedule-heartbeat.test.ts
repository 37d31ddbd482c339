import { expect, test } from 'vitest';
import { startChannelBoard } from '../support/channel-board.ts';
import { startScheduleBoard } from '../support/schedule-board.ts';

const MINUTE = 60_000;
const TASK = { 'HEARTBEAT.md': '# Tasks\n- [ ] check the tank\n' };

test('a task starts a turn after half an hour, a new interval applies at once, and only news reaches the inbox', async () => {
  const answers = ['HEARTBEAT_OK', 'The tank is low.'];
  const { board, model, notices, set } = await startChannelBoard({
    files: TASK,
    script: () => ({ text: answers.shift() }),
  });
  await board.advance(30 * MINUTE);
  await expect.poll(() => board.files.text('sessions/tg_heartbeat.jsonl')).toContain('"HEARTBEAT_OK"');
  await set({ 'heartbeat.minutes': '1' });
  await board.advance(MINUTE);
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
