import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { APP_SESSION_PATH, parseSessionPath, sessionPath } from './sessions.ts';

test.each([
  ['telegram', '-100123', 'sessions/tg_-100123.jsonl'],
  ['feishu', 'ou_7d8a', 'sessions/tg_ou_7d8a.jsonl'],
  ['websocket', 'ws_54', 'sessions/tg_ws_54.jsonl'],
  ['system', 'cron', 'sessions/tg_cron.jsonl'],
  ['websocket', '-100123', 'sessions/websocket_-100123.jsonl'],
  ['app', 'main', APP_SESSION_PATH],
] as const)('the %s chat %s is kept in %s', (channel, chatId, path) => {
  expect(sessionPath({ channel, chatId })).toBe(path);
});

test('a file names its own chat, so no two chats share one', async () => {
  const channel = fc.constantFrom('app', 'telegram', 'feishu', 'websocket', 'console', 'system');
  const chatId = fc.oneof(
    fc.string({ minLength: 1 }),
    fc.constantFrom('1', '-1', 'ou_a', 'oc_a', 'cron', 'heartbeat', 'main', 'tg_1', '1.jsonl'),
  );
  await fc.assert(
    fc.property(fc.record({ channel, chatId }), (chat) => {
      expect(parseSessionPath(sessionPath(chat))).toEqual({ ...chat });
    }),
    { seed: 1, numRuns: 500 },
  );
});
