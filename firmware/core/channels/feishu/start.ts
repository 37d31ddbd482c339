import type { Agent } from '../../agent/agent.ts';
import type { Board } from '../../board/board.ts';
import { randomHex } from '../../board/crypto.ts';
import { Messenger, type Incoming } from '../messenger.ts';
import { parseObject } from '../../board/json.ts';
import { splitText } from '../split.ts';
import { stayConnected } from '../stay-connected.ts';
import { FeishuApi } from './api.ts';
import { runLink } from './link.ts';

/** In UTF-16 units. Even if each needs escaping twice, a message stays under Feishu's 150 KB. */
const MESSAGE_LIMIT = 16_000;

interface MessageEvent {
  sender: { sender_id?: { open_id?: string }; sender_type: string };
  message: {
    message_id: string;
    create_time: string;
    chat_id: string;
    chat_type: string;
    message_type: string;
    content: string;
    mentions?: { key: string; name: string }[];
  };
}

export function startFeishu(board: Board, agent: Agent): Messenger {
  const api = new FeishuApi(board);
  const messenger = new Messenger(board, agent, {
    name: 'feishu',
    prepare: (chatId, text) =>
      splitText(asPlainText(text), MESSAGE_LIMIT).map((piece) => {
        const uuid = randomHex(board.host, 16);
        return () => api.sendText(chatId, piece, uuid);
      }),
  });

  stayConnected(board, 'feishu', ['feishu.appId', 'feishu.appSecret'], async (cancellation, onHeard) =>
    runLink(board, await api.endpoint(cancellation), cancellation, {
      onHeard,
      onEvent(json) {
        const incoming = readEvent(json);
        if (incoming) messenger.receive(incoming);
      },
    }),
  );
  return messenger;
}

/** Feishu reads `<at user_id="all">` even in plain text, and would call the whole group. */
function asPlainText(text: string): string {
  return text.toWellFormed().replace(/<(?=at\s)/gi, '<\u200b');
}

/** Null unless the event is a person's message. */
function readEvent(json: string): Incoming | null {
  const { header, event } = (parseObject(json) ?? {}) as {
    header?: { event_type?: string };
    event?: MessageEvent;
  };
  if (header?.event_type !== 'im.message.receive_v1' || !event) return null;
  const { sender, message } = event;
  const senderId = sender.sender_id?.open_id;
  if (!senderId || sender.sender_type !== 'user') return null;
  const isDirect = message.chat_type === 'p2p';
  const text = textOf(message);
  if (text === null && !isDirect) return null;
  return {
    id: message.message_id,
    // As in stock, so that its histories and jobs carry on.
    chatId: isDirect ? senderId : message.chat_id,
    senderId,
    text,
    sentAt: Number(message.create_time),
  };
}

/** A mention arrives as a placeholder. One that opens the message addresses the bot, and is dropped. */
function textOf({ message_type: type, content, mentions }: MessageEvent['message']): string | null {
  const text = parseObject(content)?.text;
  if (type !== 'text' || typeof text !== 'string') return null;
  return text
    .replace(/^@_user_\d+\s+(?=\S)/, '')
    .replace(
      /@_user_\d+/g,
      (key) => `@${mentions?.find((mention) => mention.key === key)?.name ?? 'someone'}`,
    );
}
