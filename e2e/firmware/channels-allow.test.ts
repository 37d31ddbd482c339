import { expect, test } from 'vitest';
import { heldEcho, OWNER, startTelegramBoard } from '../support/channel-board.ts';

const STRANGER = 42;
const GROUP = -500;
const WELCOME = expect.stringContaining('You can talk to me now');

test('with an empty list nobody reaches the model or gets an answer, until the owner approves them', async () => {
  const { telegram, model, answerRequest } = await startTelegramBoard({ values: { 'telegram.allow': '' } });
  telegram.receive(STRANGER, 'open the door');
  telegram.receive(STRANGER, 'please');
  await expect.poll(() => telegram.unconfirmed).toEqual([]);
  expect([model.requests, telegram.sent, telegram.typing]).toEqual([[], [], []]);

  expect(await answerRequest(true)).toBe(
    'Allow Telegram user 42 "User42" to use this board? They wrote: "open the door"',
  );
  telegram.receive(STRANGER, 'hello');
  await expect.poll(() => telegram.texts(STRANGER)).toEqual([WELCOME, 'echo: hello']);
  expect(model.requests).toHaveLength(1);
});

test('declining adds nobody', async () => {
  const { board, telegram, answerRequest } = await startTelegramBoard();
  telegram.receive(STRANGER, 'hi');
  await answerRequest(false);
  expect(board.settings.get('tg_config', 'allow')).toBe(`${OWNER}`);
});

test('a group needs approval even when the owner writes in it', async () => {
  const { telegram, model, answerRequest } = await startTelegramBoard();
  telegram.receive(OWNER, 'what do you know of me?', { chat: GROUP });
  expect(await answerRequest(true)).toContain('Everyone in the group will see the replies');
  expect(model.requests).toEqual([]);
  telegram.receive(OWNER, 'hi', { chat: GROUP });
  await expect.poll(() => telegram.texts(GROUP)).toEqual([WELCOME, 'echo: hi']);
});

test('an allowed group does not let its members in, named or anonymous', async () => {
  const { telegram, inbox } = await startTelegramBoard({ values: { 'telegram.allow': `${OWNER},${GROUP}` } });
  telegram.receive(STRANGER, 'member', { chat: GROUP });
  telegram.receive(1087968824, 'anonymous', {
    chat: GROUP,
    sender_chat: { id: GROUP, type: 'group', title: 'Workshop' },
  });
  telegram.receive(OWNER, 'owner', { chat: GROUP });
  await expect.poll(() => telegram.texts(GROUP)).toEqual(['echo: owner']);
  expect(await inbox('sender')).toMatchObject([{ text: expect.stringContaining('user 42') }]);
});

test('an allowed group stays allowed when it becomes a supergroup, and no other group gains by it', async () => {
  const { board, telegram } = await startTelegramBoard({ values: { 'telegram.allow': `${OWNER},${GROUP}` } });
  telegram.migrate(GROUP, -1001);
  telegram.receive(STRANGER, undefined, { chat: -600, migrate_to_chat_id: -1002 });
  telegram.receive(OWNER, 'hi', { chat: GROUP });
  await expect.poll(() => telegram.texts(-1001)).toEqual(['echo: hi']);
  expect(board.settings.get('tg_config', 'allow')).toBe(`${OWNER},${GROUP},-1001`);
});

test('taking someone off the list stops their turn, and nothing more is sent to them', async () => {
  const { telegram, model, set, notices } = await startTelegramBoard({ script: heldEcho().script });
  telegram.receive(OWNER, 'hi');
  await expect.poll(() => model.requests).toHaveLength(1);
  await set({ 'telegram.allow': '1' });
  await expect.poll(notices).toMatch(/not in telegram.allow.*Stopped/);
  expect(telegram.sent).toEqual([]);
});
