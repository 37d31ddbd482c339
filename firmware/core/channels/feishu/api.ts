import type { Board } from '../../board/board.ts';
import type { Cancellation } from '../../board/cancellation.ts';
import { withoutSecret } from '../../board/redaction.ts';
import { isPassingStatus, postJson, Refusal, type JsonPost } from '../service.ts';

/** Busy, an internal error, too many connections, and two rate limits. */
const PASSING_CODES = [1, 1000040343, 1000040350, 99991400, 230020];
const STALE_TOKEN_CODES = [99991661, 99991663];
const RENEW_EARLY_MS = 5 * 60_000;

export interface Endpoint {
  URL: string;
  ClientConfig?: { PingInterval?: number };
}

/** Feishu's HTTP API. It holds the tenant token, which it gets when first needed. */
export class FeishuApi {
  readonly #board: Board;
  #token: { value: string; renewAtMs: number } | null = null;

  constructor(board: Board) {
    this.#board = board;
    board.settings.watch(['feishu.app', 'feishu.baseUrl'], () => (this.#token = null));
  }

  async endpoint(cancellation: Cancellation): Promise<Endpoint> {
    const [AppID, AppSecret] = this.#credentials();
    const reply = await this.#post('/callback/ws/endpoint', { body: { AppID, AppSecret }, cancellation });
    return (reply as { data: Endpoint }).data;
  }

  /** Feishu delivers a `uuid` once, however often it is sent. */
  async sendText(chatId: string, text: string, uuid: string): Promise<void> {
    await this.#post(
      `/open-apis/im/v1/messages?receive_id_type=${chatId.startsWith('ou_') ? 'open_id' : 'chat_id'}`,
      {
        headers: { authorization: `Bearer ${await this.#tenantToken()}` },
        body: { receive_id: chatId, msg_type: 'text', content: JSON.stringify({ text }), uuid },
      },
    );
  }

  async #tenantToken(): Promise<string> {
    const nowMs = this.#board.host.system.uptimeMs();
    if (this.#token && nowMs < this.#token.renewAtMs) return this.#token.value;
    const [app_id, app_secret] = this.#credentials();
    const reply = await this.#post('/open-apis/auth/v3/tenant_access_token/internal', {
      body: { app_id, app_secret },
    });
    const { tenant_access_token: value, expire } = reply as { tenant_access_token: string; expire: number };
    this.#token = { value, renewAtMs: nowMs + expire * 1000 - RENEW_EARLY_MS };
    return value;
  }

  #credentials(): [id: string, secret: string] {
    const id = this.#board.settings.get('feishu.appId');
    const secret = this.#board.settings.get('feishu.appSecret');
    if (!id || !secret) throw new Refusal('feishu.appId and feishu.appSecret are not both set', null);
    return [id, secret];
  }

  async #post(path: string, post: Omit<JsonPost, 'url'>): Promise<object> {
    const url = this.#board.settings.get('feishu.baseUrl') + path;
    // Read now, as the setting may have changed by the time that the answer comes.
    const secret = post.headers?.authorization?.replace('Bearer ', '') ?? this.#credentials()[1];
    const { status, reply } = await postJson(this.#board, { url, ...post });
    const { code = status, msg = 'with no reason' } = reply as { code?: number; msg?: unknown };
    if (code === 0) return reply;
    const isStale = STALE_TOKEN_CODES.includes(code);
    if (isStale) this.#token = null;
    const passing = isStale || isPassingStatus(status) || PASSING_CODES.includes(code);
    const nextStep = passing || post.headers ? '' : ' Check feishu.appId and feishu.appSecret.';
    throw new Refusal(
      `Feishu answered ${code}, ${withoutSecret(String(msg), secret)}.${nextStep}`,
      passing ? 0 : null,
    );
  }
}
