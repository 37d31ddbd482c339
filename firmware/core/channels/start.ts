import type { Agent, Chat, Message, TurnListener } from '../agent/agent.ts';
import type { Board } from '../board/board.ts';
import { messageOf } from '../board/text.ts';
import { isAllowed } from './allow-list.ts';
import { startFeishu } from './feishu/start.ts';
import { startGateway } from './gateway/start.ts';
import { closingText } from './replies.ts';
import type { ServiceName } from './service.ts';
import { startTelegram } from './telegram/start.ts';

export interface Channels {
  /** Tries once, and logs why if it gives false. */
  send(service: ServiceName, chatId: string, text: string): Promise<boolean>;
  mayWriteTo(chat: Chat): boolean;
  /** Carries the outcome of a turn that the board itself starts to that turn's chat. */
  listenerFor(message: Message): TurnListener;
}

export function startChannels(board: Board, agent: Agent): Channels {
  const messengers = { telegram: startTelegram(board, agent), feishu: startFeishu(board, agent) };
  const gatewayListenerFor = startGateway(board, agent);

  return {
    send: (service, chatId, text) =>
      messengers[service].outbox.sendNow(chatId, text).then(
        () => true,
        (error: unknown) => {
          board.log.error(service, `Not sent: ${messageOf(error)}`);
          return false;
        },
      ),
    mayWriteTo: ({ channel, chatId }) =>
      (channel !== 'telegram' && channel !== 'feishu') || isAllowed(board, channel, chatId),
    listenerFor(message) {
      const { channel } = message;
      if (channel === 'telegram' || channel === 'feishu') return messengers[channel].listenerFor(message);
      if (channel === 'websocket') return gatewayListenerFor(message);
      return (event) => {
        // A `system` job is not meant to be heard from, unless it fails.
        const text = channel === 'system' && event.type !== 'failed' ? null : closingText(event, message);
        if (text !== null) board.inbox.notice(text);
      };
    },
  };
}
