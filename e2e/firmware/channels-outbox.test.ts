import { expect, test } from 'vitest';
import { refusal } from '../stand-ins/telegram.ts';
import { OWNER, startTelegramBoard } from '../support/channel-board.ts';

test('a reply that was waiting out a fault is sent after a reboot', async () => {
  const { board, telegram, model } = await startTelegramBoard();
  telegram.sendFaults.push(refusal(429, 'Too Many Requests', { retry_after: 600 }));
  telegram.receive(OWNER, 'hi');
  await expect.poll(() => JSON.stringify(board.logs())).toContain('Will send again');
  await board.reset();
  await expect.poll(() => telegram.texts(OWNER)).toEqual(['echo: hi']);
  expect(model.requests).toHaveLength(1);
});
