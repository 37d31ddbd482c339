/** Conversations, turns and the inbox. Times are epoch milliseconds on this computer's clock. */

type Channel = 'app' | 'telegram' | 'feishu' | 'websocket' | 'console' | 'system';

export interface Conversation {
  /** The session file, which also identifies the conversation. */
  path: string;
  channel: Channel;
  chatId: string;
  /** The start of its first message. */
  title: string | null;
  lastAt: number | null;
  /** Replies that have not been read on this computer. */
  unread: number;
}

export interface ToolCall {
  name: string;
  input: unknown;
  result: string;
  isError: boolean;
}

/** A turn started from this computer. */
export interface Turn {
  id: string;
  /** Of its conversation, in the `app` channel. */
  chatId: string;
  at: number;
  text: string;
  state: 'running' | 'done' | 'failed' | 'stopped';
  /** While running, the text so far. */
  reply: string;
  /** What the board last said of its progress, if it streams no reply. */
  status?: string;
  tools: ToolCall[];
  error: string | null;
  usage: { input: number; output: number } | null;
}

export type ChatItem =
  /** A line of a session file; `at` is null if the board's clock was unset. */
  | { kind: 'message'; role: 'user' | 'assistant'; text: string; at: number | null }
  | { kind: 'turn'; turn: Turn };

export interface InboxItem {
  id: string;
  kind: 'sender' | 'confirmation' | 'notice';
  text: string;
  at: number | null;
}
