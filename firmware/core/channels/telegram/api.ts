import type { ApiError, ApiMethods, ApiResponse, Opts } from '@grammyjs/types';
import type { Board } from '../../board/board.ts';
import { isObject } from '../../board/json.ts';
import { withoutSecret } from '../../board/redaction.ts';
import { isPassingStatus, postJson, Refusal, type JsonPost } from '../service.ts';

type Method = 'getMe' | 'getUpdates' | 'sendMessage' | 'sendChatAction';

export class TelegramRefusal extends Refusal {
  readonly code: number;
  /** The message, less its advice. */
  readonly summary: string;
  /** The new id of a group that has become a supergroup. */
  readonly movedTo: number | undefined;

  constructor({ error_code: code, description, parameters }: ApiError) {
    const summary = `Telegram answered ${code}, ${description}`;
    super(
      `${summary}.${nextStep(code, description)}`,
      isPassingStatus(code) ? (parameters?.retry_after ?? 0) * 1000 : null,
    );
    this.code = code;
    this.summary = summary;
    this.movedTo = parameters?.migrate_to_chat_id;
  }
}

const wholeNumber = (value: unknown): number | undefined =>
  Number.isSafeInteger(value) ? (value as number) : undefined;

function nextStep(code: number, description: string): string {
  if (code === 401 || code === 404) return ' Check telegram.token.';
  if (code !== 409) return '';
  return description.includes('webhook')
    ? ' Delete the webhook, or give this board a bot of its own.'
    : ' Another board or program uses this token: give each a bot of its own.';
}

export async function callTelegram<M extends Method>(
  board: Board,
  method: M,
  body: Opts<never>[M],
  options?: Pick<JsonPost, 'timeoutMs' | 'maxBytes' | 'cancellation'>,
): Promise<ReturnType<ApiMethods<never>[M]>> {
  const token = board.settings.get('telegram.token');
  if (!token) throw new Refusal('telegram.token is not set', null);
  const url = `${board.settings.get('telegram.baseUrl')}/bot${token}/${method}`;
  const { status, reply } = await postJson(board, { url, body, ...options });
  const response = reply as Partial<ApiResponse<ReturnType<ApiMethods<never>[M]>>>;
  if (response.ok && response.result !== undefined) return response.result;
  const { error_code: code, description, parameters } = response as Record<string, unknown>;
  const { retry_after: wait, migrate_to_chat_id: movedTo } = isObject(parameters) ? parameters : {};
  // A relay in front of Telegram may quote the path.
  throw new TelegramRefusal({
    ok: false,
    error_code: wholeNumber(code) ?? status,
    description: typeof description === 'string' ? withoutSecret(description, token, '…') : 'with no reason',
    parameters: { retry_after: wholeNumber(wait), migrate_to_chat_id: wholeNumber(movedTo) },
  });
}
