import { MAX_CHAT_BYTES } from '../../protocol/constants.ts';
import { BoardError } from '../../protocol/errors.ts';
import type { Board } from '../board/board.ts';
import { matching, text } from '../board/checks.ts';
import type { TurnListener } from './agent.ts';
import type { TurnQueue } from './queue.ts';

const turnId = matching(/^[\w.:-]{1,64}$/, '1 to 64 letters, digits or any of _ . : -');

/** The app's chat, over the management protocol. */
export function addChatMethods({ calls }: Board, queue: TurnQueue): void {
  const broadcast =
    (id = ''): TurnListener =>
    (event) =>
      calls.notify('chat.event', { turnId: id, event });

  queue.resume('app', (message) => broadcast(message.turnId));
  calls.add('chat.send', { turnId, chatId: text(64), text: text(MAX_CHAT_BYTES) }, (message) => {
    if (queue.submit({ ...message, channel: 'app' }, broadcast(message.turnId)) !== 'busy') return {};
    throw new BoardError('busy', 'The board is busy with other messages. Try again in a moment.');
  });
  calls.add('chat.stop', { turnId }, (params) => {
    queue.stop(params.turnId);
    return {};
  });
  calls.add('chat.outcome', { turnId }, (params) => queue.outcome(params.turnId));
}
