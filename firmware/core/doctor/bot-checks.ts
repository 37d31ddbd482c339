import type { Board } from '../board/board.ts';
import { Cancellation } from '../board/cancellation.ts';
import { HttpError } from '../board/http.ts';
import { messageOf } from '../board/text.ts';
import { FeishuApi } from '../channels/feishu/api.ts';
import { isFinal } from '../channels/service.ts';
import { callTelegram, TelegramRefusal } from '../channels/telegram/api.ts';
import { failed, type Finding, passed, UNUSED } from './finding.ts';
import { STAGE_FAULTS } from './model-checks.ts';

export class BotChecks {
  readonly #board: Board;
  readonly #feishu: FeishuApi;
  /** Only a poll meets a 409, and a second one from here would cause it. So the channel's own is watched. */
  #pollError: unknown = null;

  constructor(board: Board) {
    this.#board = board;
    this.#feishu = new FeishuApi(board);
    board.events.on('service-state', ({ name, error }) => {
      if (name === 'telegram') this.#pollError = error;
    });
  }

  async telegram(): Promise<Finding> {
    if (!this.#board.settings.get('telegram.token')) return UNUSED;
    return callTelegram(this.#board, 'getMe', {}).then(({ username }) => {
      const error = this.#pollError;
      if (!(error instanceof TelegramRefusal && error.code === 409)) return passed(`@${username}`);
      return failed(error.message.includes('webhook') ? 'webhook' : 'token-in-use', error.summary);
    }, diagnose);
  }

  async feishu(): Promise<Finding> {
    const { settings } = this.#board;
    if (!settings.get('feishu.appId') && !settings.get('feishu.appSecret')) return UNUSED;
    return this.#feishu.endpoint(new Cancellation()).then(() => passed(), diagnose);
  }
}

function diagnose(error: unknown): Finding {
  if (error instanceof HttpError) return failed(STAGE_FAULTS[error.stage][1], error.message);
  const detail = error instanceof TelegramRefusal ? error.summary : messageOf(error);
  return failed(isFinal(error) ? 'token-refused' : 'server-error', detail);
}
