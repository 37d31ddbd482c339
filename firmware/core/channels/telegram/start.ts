import type { Message } from '@grammyjs/types';
import type { Agent } from '../../agent/agent.ts';
import type { Board } from '../../board/board.ts';
import { allow, isAllowed } from '../allow-list.ts';
import { Messenger } from '../messenger.ts';
import { stayConnected } from '../stay-connected.ts';
import { callTelegram, TelegramRefusal } from './api.ts';
import { toTelegramPieces, type TelegramPiece } from './markup.ts';
import { UpdateOffset } from './offset.ts';
import { readUpdates } from './updates.ts';

const POLL_SECONDS = 30;
const POLL_TIMEOUT_MS = (POLL_SECONDS + 15) * 1000;
/** Keeps a backlog of the longest messages, each quoting another, within the limit on a response. */
const UPDATES_PER_POLL = 4;
/** Telegram escapes all but ASCII, so its answers take one byte of heap a character. */
const MAX_POLL_BYTES = 512 * 1024;
/** For a relay that answers at once in place of holding the poll. */
const SHORTEST_IDLE_POLL_MS = 1000;
const CROWDED_WAIT_MS = 100;

export function startTelegram(board: Board, agent: Agent): Messenger {
  const offset = new UpdateOffset(board.host);
  const messenger = new Messenger(board, agent, {
    name: 'telegram',
    prepare: (chatId, text) => toTelegramPieces(text).map((piece) => () => send(board, chatId, piece)),
    showTyping: (chatId) => callTelegram(board, 'sendChatAction', { chat_id: chatId, action: 'typing' }),
  });

  board.settings.watch(['telegram.token'], () => offset.forget());
  stayConnected(board, 'telegram', ['telegram.token'], async (cancellation, onWorking) => {
    for (;;) {
      // Each message may need a `busy` answer. Until there is room for those, a backlog is safest with Telegram.
      while (messenger.outbox.roomForRemarks() < UPDATES_PER_POLL) {
        await board.timers.sleep(CROWDED_WAIT_MS, cancellation);
      }
      const sent = offset.toSend();
      const startedMs = board.host.system.uptimeMs();
      const answer = await callTelegram(
        board,
        'getUpdates',
        { offset: sent, limit: UPDATES_PER_POLL, timeout: POLL_SECONDS, allowed_updates: ['message'] },
        { timeoutMs: POLL_TIMEOUT_MS, maxBytes: MAX_POLL_BYTES, cancellation },
      );
      const updates = readUpdates(answer);
      onWorking();
      // The message is stored before the offset. A power cut between them repeats it, and the agent knows its id.
      for (const { id, message } of updates) {
        if (message) receive(board, messenger, id, message);
        offset.markHandled(id);
      }
      if (updates.length > 0) continue;
      if (sent !== undefined) offset.markTaken(sent);
      const restMs = startedMs + SHORTEST_IDLE_POLL_MS - board.host.system.uptimeMs();
      if (restMs > 0) await board.timers.sleep(restMs, cancellation);
    }
  });
  return messenger;
}

function receive(board: Board, messenger: Messenger, updateId: number, message: Message): void {
  const { chat, from, text, date } = message;
  const chatId = String(chat.id);
  if (message.migrate_to_chat_id) return followGroup(board, chatId, message.migrate_to_chat_id);
  // Whoever posts in a chat's name is given a user id that all such posts share.
  if (!from || message.sender_chat) return;
  if (text === undefined && chat.type !== 'private') return;
  messenger.receive({
    id: `${parseInt(board.settings.get('telegram.token'))}-${updateId}`,
    chatId,
    senderId: String(from.id),
    senderName: from.username ? `@${from.username}` : from.first_name,
    groupName: chat.title,
    text: text ?? null,
    sentAt: date * 1000,
  });
}

async function send(board: Board, chatId: string, piece: TelegramPiece): Promise<void> {
  try {
    await sendPiece(board, chatId, piece);
  } catch (error) {
    if (!(error instanceof TelegramRefusal && error.movedTo)) throw error;
    followGroup(board, chatId, error.movedTo);
    await sendPiece(board, String(error.movedTo), piece);
  }
}

async function sendPiece(board: Board, chatId: string, { html, plain }: TelegramPiece): Promise<void> {
  // A preview would make Telegram fetch whatever address a web page had talked the model into writing.
  const common = { chat_id: chatId, link_preview_options: { is_disabled: true } };
  try {
    await callTelegram(board, 'sendMessage', { ...common, text: html, parse_mode: 'HTML' });
  } catch (error) {
    if (!(error instanceof TelegramRefusal) || error.code !== 400 || error.movedTo) throw error;
    await callTelegram(board, 'sendMessage', { ...common, text: plain });
  }
}

/** The old id stays on the list, as jobs may still name it. */
function followGroup(board: Board, oldId: string, newId: number): void {
  if (!isAllowed(board, 'telegram', oldId)) return;
  try {
    allow(board, 'telegram', [String(newId)], 'a group upgrade');
  } catch (error) {
    board.log.fault('telegram', error);
  }
}
