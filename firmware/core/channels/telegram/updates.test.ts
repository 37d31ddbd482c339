import { expect, test } from 'vitest';
import { callTelegram } from './api.ts';
import { readUpdates } from './updates.ts';

test('a message of another shape is passed over, and an answer of another shape is refused', () => {
  const message = { date: 1, text: 'Hi', chat: { id: 5 }, from: { id: 5 } };
  const updates = [message, { ...message, chat: null }, { ...message, text: {} }].map((one, id) => ({
    update_id: id,
    message: one,
  }));
  expect(readUpdates(updates).map((update) => update.message)).toEqual([message, null, null]);
  for (const answer of [{}, [null], [{ update_id: '1' }]])
    expect(() => readUpdates(answer)).toThrow('other than updates');
});

test('a refusal whose wait is no number does not end the back-off', async () => {
  const text = '{"ok":false,"error_code":429,"description":{},"parameters":{"retry_after":"soon"}}';
  const board = { settings: { get: () => '1:a' }, http: { request: async () => ({ status: 429, text }) } };
  await expect(callTelegram(board as never, 'getMe', {})).rejects.toMatchObject({
    retryAfterMs: 0,
    summary: 'Telegram answered 429, with no reason',
  });
});
