export const CHANNELS = ['app', 'telegram', 'feishu', 'websocket', 'console', 'system'] as const;
export type Channel = (typeof CHANNELS)[number];

/** One line of a session file. Stock writes the first three fields. */
export interface SessionLine {
  role: 'user' | 'assistant';
  content: string;
  /** Epoch seconds; near 0 if the clock was unset. */
  ts: number;
  /** The turn's id, which lets the app join the line with its own record of that turn. */
  turn?: string;
  /** The chat's id, in a file that several chats share. */
  chat?: string;
}

/** The chat in which the app talks to a board. */
export const APP_CHAT_ID = 'main';
export const APP_SESSION_PATH = `sessions/app_${APP_CHAT_ID}.jsonl`;

/**
 * Gateway connections that name no chat each get an id that starts so. They share one file, as a script that
 * connects every minute would otherwise fill the flash with files too small to trim.
 */
export const UNNAMED_CHAT = 'ws_unnamed';

export function sharesFile({ channel, chatId }: { channel: Channel; chatId: string }): boolean {
  return channel === 'websocket' && `${chatId}_`.startsWith(`${UNNAMED_CHAT}_`);
}

/** Whose conversation a file holds, or null if it is not a session file. */
export function parseSessionPath(path: string): { channel: Channel; chatId: string } | null {
  const [, prefix, chatId] = /^sessions\/([a-z]+)_(.+)\.jsonl$/s.exec(path) ?? [];
  if (chatId === undefined) return null;
  const channel = prefix === 'tg' ? stockChannel(chatId) : CHANNELS.find((name) => name === prefix);
  return channel ? { channel, chatId } : null;
}

/**
 * A chat continues stock's file only if its id has its own channel's shape. Any other is named for its
 * channel, so a WebSocket client that calls itself `12345` never gets the history of that Telegram chat.
 */
export function sessionPath({ channel, chatId }: { channel: Channel; chatId: string }): string {
  const name = sharesFile({ channel, chatId }) ? UNNAMED_CHAT : chatId;
  return `sessions/${stockChannel(name) === channel ? 'tg' : channel}_${name}.jsonl`;
}

/** Stock names every channel's file `tg_`, so only the id's shape tells them apart. */
function stockChannel(chatId: string): Channel {
  if (/^-?\d+$/.test(chatId)) return 'telegram';
  if (/^o[uc]_/.test(chatId)) return 'feishu';
  return chatId === 'cron' || chatId === 'heartbeat' ? 'system' : 'websocket';
}

/** Null for a torn or foreign line. */
export function parseSessionLine(line: string): SessionLine | null {
  let value: Partial<Record<keyof SessionLine, unknown>> | null;
  try {
    value = JSON.parse(line) as typeof value;
  } catch {
    return null;
  }
  const { role, content, ts, turn, chat } = value ?? {};
  if ((role !== 'user' && role !== 'assistant') || typeof content !== 'string') return null;
  return {
    role,
    content,
    ts: typeof ts === 'number' ? ts : 0,
    ...(typeof turn === 'string' && { turn }),
    ...(typeof chat === 'string' && { chat }),
  };
}
