import { BoardError } from '../../protocol/errors.ts';
import { pathProblem } from '../../protocol/paths.ts';
import { parseSessionPath, sessionPath, sharesFile, type SessionLine } from '../../protocol/sessions.ts';
import type { Chat } from '../agent/agent.ts';
import type { Board } from '../board/board.ts';
import { NEWLINE } from './history.ts';

export const SESSIONS_FOLDER = 'sessions/';
/** Each file takes RAM, and makes every listing and sync slower. */
const MAX_HISTORIES = 500;

export function listSessions({ files }: Board): (Chat & { path: string })[] {
  return files.list(SESSIONS_FOLDER).flatMap(({ path }) => {
    const chat = parseSessionPath(path);
    return chat ? { ...chat, path } : [];
  });
}

export function requireChatId(chat: Chat): void {
  if (/^[^/]+$/.test(chat.chatId) && !pathProblem(sessionPath(chat))) return;
  throw new BoardError(
    'invalid',
    'The chat id is empty or too long, or holds a slash or a control character.',
  );
}

/** For the gateway, whose clients choose their own ids. */
export function requireRoomForChat({ files }: Board, chat: Chat): void {
  if (sharesFile(chat) || files.size(sessionPath(chat)) !== null) return;
  if (files.list(SESSIONS_FOLDER).length < MAX_HISTORIES) return;
  throw new BoardError(
    'storage-full',
    `The board holds ${MAX_HISTORIES} conversations. Reuse a chat_id, leave it out, or delete some files in sessions/.`,
  );
}

/** Starts a new line first if the file ends within one, as stock's may after a power cut. */
export function appendOnNewLine({ files }: Board, path: string, text: string): void {
  const size = files.size(path) ?? 0;
  const isTorn = size > 0 && files.read(path, size - 1)[0] !== NEWLINE;
  files.append(path, isTorn ? `\n${text}` : text);
}

export function appendLine(board: Board, chat: Chat, { role, content, turn }: Omit<SessionLine, 'ts'>): void {
  const line: SessionLine = { role, content, ts: Math.floor(board.clock.now() / 1000), turn };
  if (sharesFile(chat)) line.chat = chat.chatId;
  appendOnNewLine(board, sessionPath(chat), `${JSON.stringify(line)}\n`);
}
