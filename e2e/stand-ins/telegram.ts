import type { Message, Opts, ResponseParameters, Update } from '@grammyjs/types';
import type { ServerResponse } from 'node:http';
import { startJsonService, type Answer, type Tls } from './json-service.ts';
import { visibleText } from './telegram-html.ts';

type Calls = Opts<never>;

export const TELEGRAM_TOKEN = '123456:stand-in-token';

const ok = (result: unknown): Answer => ({ body: { ok: true, result } });
export const refusal = (status: number, description: string, parameters?: ResponseParameters): Answer => ({
  status,
  body: { ok: false, error_code: status, description, parameters },
});

/** The Bot API, as far as a board uses it. It refuses what Telegram refuses. */
export async function startTelegram({
  tls,
  firstUpdateId = 1000,
}: { tls?: Tls; firstUpdateId?: number } = {}) {
  let nextUpdateId = firstUpdateId;
  let answerPoll: ((answer: Answer) => void) | null = null;
  const migrations = new Map<string, number>();

  const telegram = {
    url: '',
    token: TELEGRAM_TOKEN,
    webhook: false,
    /** Updates that no `offset` has confirmed. */
    unconfirmed: [] as Update[],
    polls: [] as Calls['getUpdates'][],
    /** Messages as their readers see them. */
    sent: [] as { chatId: string; text: string; html: string | null }[],
    typing: [] as string[],
    refused: [] as Answer[],
    /** Answers that the next calls of `sendMessage` get in place of the real one. */
    sendFaults: [] as Answer[],
    isPolled: () => answerPoll !== null,
    texts: (chatId: number) => telegram.sent.filter((m) => m.chatId === `${chatId}`).map((m) => m.text),

    /** A user writes to the bot, or to a group if `chat` is negative. */
    receive(
      from: number,
      text: string | undefined,
      { chat = from, ...more }: { chat?: number } & Partial<Omit<Message, 'chat'>> = {},
    ) {
      const message = {
        message_id: nextUpdateId,
        date: Math.floor(Date.now() / 1000),
        from: { id: from, is_bot: false, first_name: `User${from}` },
        chat: chat < 0 ? { id: chat, type: 'group', title: 'Workshop' } : { id: chat, type: 'private' },
        text,
        ...more,
      };
      telegram.unconfirmed.push({ update_id: nextUpdateId++, message } as Update);
      answerPoll?.(ok([...telegram.unconfirmed]));
    },
    /** As when a poll's time is up. */
    endPoll: () => answerPoll?.(ok([])),
    migrate: (from: number, to: number) => migrations.set(`${from}`, to),
    /** As after an idle week, when Telegram picks the next id at random. */
    restartIdsAt: (id: number) => (nextUpdateId = id),
  };

  function getUpdates(call: Calls['getUpdates'], response: ServerResponse): Answer | Promise<Answer> {
    const { offset = 0, limit = 100, timeout = 0 } = call;
    telegram.polls.push(call);
    if (telegram.webhook)
      return refusal(409, "Conflict: can't use getUpdates method while webhook is active");
    answerPoll?.(refusal(409, 'Conflict: terminated by other getUpdates request'));
    telegram.unconfirmed = telegram.unconfirmed.filter((update) => update.update_id >= offset);
    if (telegram.unconfirmed.length > 0 || timeout === 0) return ok(telegram.unconfirmed.slice(0, limit));
    return new Promise((resolve) => {
      const finish = (answer: Answer) => {
        clearTimeout(timer);
        if (answerPoll === finish) answerPoll = null;
        resolve(answer);
      };
      const timer = setTimeout(finish, Math.min(timeout, 50) * 1000, ok([]));
      response.once('close', () => finish(ok([])));
      answerPoll = finish;
    });
  }

  function sendMessage({ chat_id, text, parse_mode }: Calls['sendMessage']): Answer {
    const fault = telegram.sendFaults.shift();
    if (fault) return fault;
    const moved = migrations.get(`${chat_id}`);
    if (moved) {
      return refusal(400, 'Bad Request: group chat was upgraded to a supergroup chat', {
        migrate_to_chat_id: moved,
      });
    }
    if (!/^-?\d+$/.test(`${chat_id}`)) return refusal(400, 'Bad Request: chat not found');
    if (!text.isWellFormed()) return refusal(400, 'Bad Request: text must be encoded in UTF-8');
    let visible = text;
    try {
      if (parse_mode === 'HTML') visible = visibleText(text);
      else if (parse_mode) return refusal(400, 'Bad Request: unsupported parse_mode');
    } catch (error) {
      return refusal(400, `Bad Request: can't parse entities: ${(error as Error).message}`);
    }
    if (visible.trim() === '') return refusal(400, 'Bad Request: message text is empty');
    if ([...visible].length > 4096) return refusal(400, 'Bad Request: message is too long');
    telegram.sent.push({ chatId: `${chat_id}`, text: visible, html: parse_mode ? text : null });
    return ok({ message_id: telegram.sent.length });
  }

  function route(path: string, call: Calls['getUpdates'] & Calls['sendMessage'], response: ServerResponse) {
    const [, token, method] = /^\/bot([^/]*)\/(\w+)$/.exec(path) ?? [];
    if (token !== telegram.token) return refusal(401, 'Unauthorized');
    if (method === 'getMe') return ok({ id: 123456, is_bot: true, first_name: 'Mimi', username: 'mimi_bot' });
    if (method === 'getUpdates') return getUpdates(call, response);
    if (method === 'sendMessage') return sendMessage(call);
    if (method !== 'sendChatAction') return refusal(404, 'Not Found');
    telegram.typing.push(`${call.chat_id}`);
    return ok(true);
  }

  const { url } = await startJsonService<Parameters<typeof route>[1]>(async (call, request, response) => {
    const answer = await route(request.url!, call, response);
    if (answer.status) telegram.refused.push(answer);
    return answer;
  }, tls);
  return Object.assign(telegram, { url });
}
