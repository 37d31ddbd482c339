import type { Agent } from '../../agent/agent.ts';
import type { Board } from '../../board/board.ts';
import { randomHex } from '../../board/crypto.ts';
import { Messenger } from '../messenger.ts';
import { splitText } from '../split.ts';
import { stayConnected } from '../stay-connected.ts';
import { FeishuApi } from './api.ts';
import { readEvent } from './event.ts';
import { runLink } from './link.ts';

/** In UTF-16 units. Even if each needs escaping twice, a message stays under Feishu's 150 KB. */
const MESSAGE_LIMIT = 16_000;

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
