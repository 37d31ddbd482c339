import { expect, test } from 'vitest';
import { readEvent } from './event.ts';

const sender = { sender_id: { open_id: 'ou_a' }, sender_type: 'user' };
const message = {
  message_id: 'm',
  chat_id: 'oc_a',
  message_type: 'text',
  content: '{"text":"Hi @_user_1"}',
  mentions: 7,
};
const read = (event: object) =>
  readEvent(JSON.stringify({ header: { event_type: 'im.message.receive_v1' }, event }));

test('an event that lacks a part, or whose ids are not text, is no message', () => {
  expect(read({ sender, message })).toMatchObject({ chatId: 'oc_a', text: 'Hi @someone' });
  const others = [
    { sender },
    { message },
    { sender, message: { ...message, chat_id: 5 } },
    { message, sender: { ...sender, sender_id: { open_id: ['ou_a'] } } },
  ];
  expect(others.map(read)).toEqual([null, null, null, null]);
});
