import { parseSessionLine, sessionPath, sharesFile, type SessionLine } from '../../protocol/sessions.ts';
import { utf8Length } from '../../protocol/utf8-length.ts';
import type { Chat } from '../agent/agent.ts';
import type { Board } from '../board/board.ts';
import { unlessDamaged } from '../board/damaged-file.ts';
import { cutUtf8 } from '../board/text.ts';
import type { Opening } from '../models/conversation.ts';

const MAX_EXCHANGES = 10;
const MAX_HISTORY_BYTES = 32 * 1024;
const MAX_MESSAGE_BYTES = 12 * 1024;
/** The first serves most chats in one read. */
const TAIL_BYTES = [8 * 1024, 64 * 1024];

/** Holds the longest reply, or many that are usual. */
const REPLY_SEARCH_BYTES = 256 * 1024;

export const NEWLINE = 0x0a;

/** Without this, the request would merge with the next one, and the model would carry it out after all. */
const NO_REPLY = '[No reply: this turn failed or was stopped. Do not take it up again unless asked.]';

interface Exchange {
  question: SessionLine;
  answer?: string;
}

/** The whole lines among a file's last `length` bytes. */
export function readTail({ files }: Board, path: string, length: number): Uint8Array {
  const size = files.size(path) ?? 0;
  if (size <= length) return size > 0 ? files.read(path) : new Uint8Array(0);
  const bytes = files.read(path, size - length - 1);
  return bytes.subarray(bytes.indexOf(NEWLINE) + 1 || bytes.length);
}

/** Decodes a line at a time, which takes far less heap than the whole would. */
export function* parseLines({ host }: Board, bytes: Uint8Array): Generator<SessionLine> {
  for (let start = 0; start < bytes.length;) {
    const end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    const line = parseSessionLine(host.utf8.decode(bytes.subarray(start, end)).trim());
    if (line) yield line;
    start = end;
  }
}

/** The stored reply of a recent turn. */
export function findReply(board: Board, chat: Chat, turnId: string): string | undefined {
  let reply: string | undefined;
  const tail = unlessDamaged(() => readTail(board, sessionPath(chat), REPLY_SEARCH_BYTES));
  for (const line of tail ? parseLines(board, tail) : []) {
    if (line.turn === turnId) reply = line.role === 'assistant' ? line.content : undefined;
  }
  return reply;
}

/** The last 20 messages, in whole exchanges, less those of the turns that are still `open`. */
export function readHistory(board: Board, chat: Chat, open: string[]): Opening['messages'] {
  const path = sessionPath(chat);
  const isOwn = (line: SessionLine): boolean => !sharesFile(chat) || line.chat === chat.chatId;
  let exchanges: Exchange[] = [];
  for (const length of TAIL_BYTES) {
    const lines = [...parseLines(board, readTail(board, path, length))].filter(isOwn);
    exchanges = pair(lines.filter(({ turn, content }) => content.trim() && !(turn && open.includes(turn))));
    if (exchanges.length >= MAX_EXCHANGES || (board.files.size(path) ?? 0) <= length) break;
  }
  const messages: Opening['messages'] = [];
  let room = MAX_HISTORY_BYTES;
  for (const exchange of exchanges.slice(-MAX_EXCHANGES).reverse()) {
    const question = shorten(exchange.question.content);
    const answer = shorten(exchange.answer ?? NO_REPLY);
    room -= utf8Length(question) + utf8Length(answer);
    if (room < 0) break;
    messages.unshift({ role: 'user', content: question }, { role: 'assistant', content: answer });
  }
  return messages;
}

/** A message is stored when it is accepted, so others may stand between it and its answer. */
function pair(lines: SessionLine[]): Exchange[] {
  const exchanges: Exchange[] = [];
  const unanswered = new Map<string | undefined, Exchange>();
  for (const line of lines) {
    const asked = unanswered.get(line.turn);
    unanswered.delete(line.turn);
    if (line.role === 'user') {
      const exchange = { question: line };
      exchanges.push(exchange);
      unanswered.set(line.turn, exchange);
    } else if (asked) asked.answer = line.content;
  }
  return exchanges;
}

function shorten(text: string): string {
  const start = cutUtf8(text, MAX_MESSAGE_BYTES);
  return start === text ? text : `${start} [cut]`;
}
