import { isObject, parseObject } from '../../board/json.ts';
import type { Incoming } from '../messenger.ts';

type Fields = Record<string, unknown>;

const fieldsOf = (value: unknown): Fields => (isObject(value) ? value : {});
const wordOf = (value: unknown): string => (typeof value === 'string' ? value : '');

/** Null unless the event is a person's message. */
export function readEvent(json: string): Incoming | null {
  const { header, event } = parseObject(json) ?? {};
  if (fieldsOf(header).event_type !== 'im.message.receive_v1') return null;
  const sender = fieldsOf(fieldsOf(event).sender);
  const message = fieldsOf(fieldsOf(event).message);
  const senderId = wordOf(fieldsOf(sender.sender_id).open_id);
  const isDirect = message.chat_type === 'p2p';
  const id = wordOf(message.message_id);
  // As in stock, so that its histories and jobs carry on.
  const chatId = isDirect ? senderId : wordOf(message.chat_id);
  const text = textOf(message);
  if (!id || !chatId || !senderId || sender.sender_type !== 'user' || (text === null && !isDirect))
    return null;
  return { id, chatId, senderId, text, sentAt: Number(wordOf(message.create_time)) || 0 };
}

/** A mention arrives as a placeholder. One that opens the message addresses the bot, and is dropped. */
function textOf({ message_type: type, content, mentions }: Fields): string | null {
  const text = parseObject(wordOf(content))?.text;
  if (type !== 'text' || typeof text !== 'string') return null;
  const names = new Map(
    (Array.isArray(mentions) ? mentions : []).map(fieldsOf).map(({ key, name }) => [key, name]),
  );
  return text
    .replace(/^@_user_\d+\s+(?=\S)/, '')
    .replace(/@_user_\d+/g, (key) => `@${wordOf(names.get(key)) || 'someone'}`);
}
