import { BoardError } from '../../protocol/errors.ts';
import { CRON_PATH } from '../../protocol/job.ts';
import { sessionPath, sharesFile } from '../../protocol/sessions.ts';
import type { Chat } from '../agent/agent.ts';
import { SESSIONS_FOLDER } from '../sessions/sessions.ts';

/** Where stock mounts the files. Its skills and notes name them so, and results do too. */
export const MOUNT = '/spiffs/';

/** A tool's path, with or without the mount point, as the file store names it. */
export function storePath(path: unknown): string {
  if (typeof path !== 'string') throw new BoardError('invalid', "missing 'path' field");
  const relative = path.replace(/^\/spiffs(\/|$)|^\.\//, '');
  if (relative.startsWith('/') || relative.split('/').includes('..')) {
    throw new BoardError('invalid', "path must start with /spiffs/ and must not contain '..'");
  }
  return relative;
}

/** A turn sees no conversation but its own. The owner, with no chat, sees all. */
export function isVisible(path: string, chat: Chat | null): boolean {
  return !chat || !path.startsWith(SESSIONS_FOLDER) || (path === sessionPath(chat) && !sharesFile(chat));
}

export function readablePath(given: unknown, chat: Chat | null): string {
  const path = storePath(given);
  if (!isVisible(path, chat)) throw new BoardError('invalid', "other chats' conversations are private");
  return path;
}

/** Written by hand, a history could put words in the owner's mouth, and a job could message any chat. */
export function writablePath(given: unknown, chat: Chat | null): string {
  const path = storePath(given);
  if (chat && path.startsWith(SESSIONS_FOLDER))
    throw new BoardError('invalid', 'conversations cannot be changed');
  if (chat && path === CRON_PATH)
    throw new BoardError('invalid', 'change jobs with cron_add and cron_remove');
  return path;
}

/** Whether the file tells the agent what to do: its personality, its skills or its standing tasks. */
export function isInstruction(path: string): boolean {
  return /^(config\/|skills\/|HEARTBEAT\.md$)/.test(path);
}
