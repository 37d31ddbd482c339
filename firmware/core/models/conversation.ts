import type { TokenUsage } from '../../protocol/records.ts';

export interface ModelSettings {
  baseUrl: string;
  model: string;
  apiKey: string;
  maxTokens: number;
}

/** How a turn opens. It stays as it is for the whole turn, since thinking blocks are bound to it. */
export interface Opening {
  system: string;
  tools: { name: string; description: string; schema: { type: 'object'; [keyword: string]: unknown } }[];
  /** Starts and ends with the user. */
  messages: { role: 'user' | 'assistant'; content: string }[];
}

export interface ToolCall {
  id: string;
  name: string;
  /** Undefined if the model wrote something other than a JSON object. */
  input: Record<string, unknown> | undefined;
}

export interface CallResult {
  id: string;
  text: string;
  isError: boolean;
}

export interface Reply {
  text: string;
  /** To be run only if `stop` is `complete`. */
  calls: ToolCall[];
  stop: 'complete' | 'truncated' | 'paused' | 'refused' | 'discarded';
  /** The provider's reason for a refusal, if it gave one. */
  explanation: string;
}

export interface ReplySink {
  /** Kept up to date while the reply arrives, so that a reply that is cut short is counted too. */
  usage: TokenUsage;
  text(piece: string): void;
  /** Told of all that is held on to, and throws when that is too much. */
  keep(characters: number): void;
}

export interface ReplyReader {
  /** Takes the data of one event of a stream. */
  event(data: object): void;
  /** The stream has said `[DONE]`. */
  done?(): void;
  /** Takes an answer that was not streamed. */
  whole(body: object): void;
  /** Adds the reply to the conversation. Null if it has not arrived in full. */
  finish(): Reply | null;
}

/** One turn's exchange with a model, in one provider's dialect. */
export interface Conversation {
  url: string;
  headers: Record<string, string>;
  body(): object;
  read(sink: ReplySink): ReplyReader;
  addResults(results: CallResult[]): void;
  /** Whether a 429 means that the account has run out, so that waiting will not help. */
  isOutOfCredit(headers: Record<string, string>, body: string): boolean;
  /** Changes the request to meet the complaint of a 400, and says whether it could. */
  adapt?(complaint: string): boolean;
}

/** Undefined for what is no count. One such would spoil the day's total, and the app would refuse the turn's end. */
export function tokenCount(given: unknown): number | undefined {
  return typeof given === 'number' && given >= 0 && given < 2 ** 31 ? Math.round(given) : undefined;
}

export function bearer(apiKey: string): Record<string, string> {
  return apiKey ? { authorization: `Bearer ${apiKey}` } : {};
}
