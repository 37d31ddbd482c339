import type { Message } from '@grammyjs/types';
import { isObject } from '../../board/json.ts';

/** A message of another shape is left out, and its id kept: left unhandled, it would come again for ever. */
export function readUpdates(answer: unknown): { id: number; message: Message | null }[] {
  const hasId = (update: unknown): update is Record<string, unknown> =>
    isObject(update) && Number.isSafeInteger(update.update_id);
  if (!Array.isArray(answer) || !answer.every(hasId))
    throw new Error('Telegram answered with something other than updates');
  return answer.map(({ update_id: id, message }) => ({
    id: id as number,
    message: isMessage(message) ? message : null,
  }));
}

function isMessage(message: unknown): message is Message {
  if (!isObject(message)) return false;
  const { chat, from = chat, text, date, migrate_to_chat_id: movedTo = 0 } = message;
  if (!isObject(chat) || !isObject(from)) return false;
  return (
    [chat.id, from.id, date, movedTo].every(Number.isSafeInteger) &&
    [text, chat.title, from.username, from.first_name].every(
      (word) => word === undefined || typeof word === 'string',
    )
  );
}
