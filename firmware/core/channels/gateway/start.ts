import { MAX_CHAT_BYTES } from '../../../protocol/constants.ts';
import { BoardError } from '../../../protocol/errors.ts';
import { UNNAMED_CHAT } from '../../../protocol/sessions.ts';
import type { Agent, Message, TurnListener } from '../../agent/agent.ts';
import type { Board } from '../../board/board.ts';
import * as check from '../../board/checks.ts';
import { randomHex } from '../../board/crypto.ts';
import { parseObject } from '../../board/json.ts';
import type { Socket, Upgrade } from '../../board/sockets.ts';
import { messageOf } from '../../board/text.ts';
import { requireRoomForChat } from '../../sessions/sessions.ts';
import { BUSY, closingText } from '../replies.ts';
import { refusalOf } from './admission.ts';

const MAX_CLIENTS = 4;
const MAX_CHAT_ID_BYTES = 64;
/** Stock's clients know the interim reply by this exact text. */
const WORKING = '🐱mimi is working...';
const CLOSE_REFUSED = 1008;
const CLOSE_TRY_LATER = 1013;

interface Client {
  socket: Socket;
  upgrade: Upgrade;
  /** The last that it named. */
  chatId: string;
}

/** Serves stock's WebSocket protocol. Gives the listener for turns that no connected client asked for. */
export function startGateway(board: Board, agent: Agent): (message: Message) => TurnListener {
  const clients = new Set<Client>();

  function listenerFor(message: Message, asker?: Client): TurnListener {
    return (event) => {
      const text = closingText(event, message);
      if (text === null) return;
      const { chatId } = message;
      const readers =
        asker && clients.has(asker) ? [asker] : [...clients].filter((client) => client.chatId === chatId);
      for (const client of readers)
        respond(client, chatId, text, event.type === 'failed' ? 'failed' : undefined);
      if (readers.length === 0 && message.unattended) {
        board.inbox.notice(`No gateway client was in the chat ${chatId} to hear this: ${text}`);
      }
    };
  }

  function receive(client: Client, frame: string | Uint8Array): void {
    const request = typeof frame === 'string' ? parseObject(frame) : null;
    if (!request) {
      return client.socket.send(
        JSON.stringify({ type: 'error', content: 'Send a JSON object in a text frame.' }),
      );
    }
    if (request.type !== 'message') return;
    let { chatId } = client;
    try {
      const named = request.chat_id ?? '';
      if (named !== '') chatId = check.text(MAX_CHAT_ID_BYTES)(named, 'chat_id');
      const text = check.text(MAX_CHAT_BYTES)(request.content, 'content');
      const message: Message = { channel: 'websocket', chatId, text };
      requireRoomForChat(board, message);
      if (agent.submit(message, listenerFor(message, client)) === 'busy') throw new BoardError('busy', BUSY);
      client.chatId = chatId;
      respond(client, chatId, WORKING);
    } catch (error) {
      respond(client, chatId, messageOf(error), error instanceof BoardError ? error.kind : 'internal');
    }
  }

  agent.resume('websocket', listenerFor);
  board.settings.watch(['gateway.'], () => {
    for (const { socket, upgrade } of clients) {
      const refusal = refusalOf(board, upgrade);
      if (refusal) socket.close(CLOSE_REFUSED, refusal);
    }
  });
  board.sockets.serve('gateway', (socket, upgrade) => {
    const refusal = refusalOf(board, upgrade);
    if (refusal || clients.size >= MAX_CLIENTS) {
      socket.close(
        refusal ? CLOSE_REFUSED : CLOSE_TRY_LATER,
        refusal ?? `The gateway serves ${MAX_CLIENTS} clients at a time.`,
      );
      return null;
    }
    // Random, so that no later client inherits this one's history or replies.
    const client = { socket, upgrade, chatId: `${UNNAMED_CHAT}_${randomHex(board.host, 4)}` };
    clients.add(client);
    return { onMessage: (frame) => receive(client, frame), onClose: () => void clients.delete(client) };
  });
  return listenerFor;
}

function respond({ socket }: Client, chatId: string, content: string, error?: string): void {
  socket.send(JSON.stringify({ type: 'response', content, chat_id: chatId, error }));
}
