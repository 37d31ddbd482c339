import type { Board } from '../board/board.ts';
import type { Cancellation } from '../board/cancellation.ts';
import { hostOf, type HttpOptions } from '../board/http.ts';
import { parseObject } from '../board/json.ts';

export type ServiceName = 'telegram' | 'feishu';

export const SERVICE_TITLES = { telegram: 'Telegram', feishu: 'Feishu' } as const;

/** A chat service that the board dials out to. */
export interface Service {
  name: ServiceName;
  /** A step for each message that the text needs. A step that failed may be run again. */
  prepare(chatId: string, text: string): (() => Promise<void>)[];
  showTyping?(chatId: string): Promise<unknown>;
}

/** The service said no. Any other error is taken for a fault of the network, which may pass. */
export class Refusal extends Error {
  /** How long to wait at least before trying again, or null if only the owner can mend it. */
  readonly retryAfterMs: number | null;

  constructor(message: string, retryAfterMs: number | null) {
    super(message);
    this.retryAfterMs = retryAfterMs;
  }
}

const FIRST_BACK_OFF_MS = 1000;
const LONGEST_BACK_OFF_MS = 60_000;
const REQUEST_TIMEOUT_MS = 15_000;

export function isFinal(error: unknown): boolean {
  return error instanceof Refusal && error.retryAfterMs === null;
}

/** The wait after this many failures in a row, the last being `error`. */
export function backOffMs(failures: number, error: unknown): number {
  const asked = error instanceof Refusal ? (error.retryAfterMs ?? LONGEST_BACK_OFF_MS) : 0;
  return Math.max(asked, Math.min(FIRST_BACK_OFF_MS * 2 ** (failures - 1), LONGEST_BACK_OFF_MS));
}

export function isPassingStatus(status: number): boolean {
  return status === 429 || status >= 500;
}

export interface JsonPost extends Partial<Pick<HttpOptions, 'headers' | 'timeoutMs' | 'maxBytes'>> {
  url: string;
  body: unknown;
  cancellation?: Cancellation;
}

/** Both services answer with a JSON object, whatever the status. */
export async function postJson(board: Board, post: JsonPost): Promise<{ status: number; reply: object }> {
  const { status, text } = await board.http.request({
    timeoutMs: REQUEST_TIMEOUT_MS,
    ...post,
    method: 'POST',
    headers: { 'content-type': 'application/json; charset=utf-8', ...post.headers },
    body: JSON.stringify(post.body),
  });
  const reply = parseObject(text);
  if (!reply) throw new Error(`${hostOf(post.url)} answered HTTP ${status} with something other than JSON`);
  return { status, reply };
}
