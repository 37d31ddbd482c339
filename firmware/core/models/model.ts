import type { TokenUsage } from '../../protocol/records.ts';
import type { Board } from '../board/board.ts';
import type { Cancellation } from '../board/cancellation.ts';
import { hostOf, HttpError } from '../board/http.ts';
import { anthropicConversation } from './anthropic.ts';
import type { CallResult, Conversation, Opening, Reply } from './conversation.ts';
import { encodeJson } from './encode-json.ts';
import { networkFailure, oversizedReply, statusFailure, TurnFailure } from './failure.ts';
import { openAiConversation } from './openai.ts';
import { providerWords } from './provider-error.ts';
import { openReplyBody } from './reply-body.ts';

const TIMEOUT_MS = 120_000;
const BACK_OFF_MS = [500, 2000, 8000];
/** All that the model says in one turn, thinking and tool input included. */
const MAX_TURN_CHARACTERS = 64 * 1024;
/** For a server that counts no tokens. */
const CHARACTERS_PER_TOKEN = 3;

export interface ModelListener {
  /** Never ends inside a character. */
  text(text: string): void;
  retry(reason: string): void;
  /** After each request. `estimate` stands in where the server answered but counted nothing. */
  spent(usage: TokenUsage, estimate: number): void;
}

/** One turn's calls to the model in the settings. Failures are `TurnFailure`s. */
export class Model {
  readonly #board: Board;
  readonly #listener: ModelListener;
  readonly #cancellation: Cancellation;
  readonly #conversation: Conversation;
  readonly #apiKey: string;
  readonly #host: string;
  #room = MAX_TURN_CHARACTERS;

  constructor(board: Board, opening: Opening, listener: ModelListener, cancellation: Cancellation) {
    const { settings } = board;
    this.#board = board;
    this.#listener = listener;
    this.#cancellation = cancellation;
    this.#apiKey = settings.get('llm.apiKey');
    if (!this.#apiKey && settings.entry('llm.baseUrl').isDefault) {
      throw new TurnFailure(
        'no API key',
        'This board has no API key. Set llm.apiKey, or point llm.baseUrl at a server that needs none.',
      );
    }
    const open = settings.get('llm.provider') === 'openai' ? openAiConversation : anthropicConversation;
    this.#conversation = open(
      {
        baseUrl: settings.get('llm.baseUrl'),
        model: settings.get('llm.model'),
        maxTokens: settings.number('llm.maxTokens'),
        apiKey: this.#apiKey,
      },
      opening,
    );
    this.#host = hostOf(this.#conversation.url);
  }

  addResults(results: CallResult[]): void {
    this.#conversation.addResults(results);
  }

  async reply(): Promise<Reply> {
    const backOffs = [...BACK_OFF_MS];
    for (;;) {
      try {
        const reply = await this.#request();
        if (reply) return reply;
      } catch (error) {
        const failure = error instanceof HttpError ? networkFailure(error) : error;
        const backOffMs = backOffs.shift();
        if (!(failure instanceof TurnFailure) || failure.retryAfterMs === null || !backOffMs) throw failure;
        // The jitter keeps a fleet that shares one key from coming back all at once.
        const waitMs = failure.retryAfterMs || backOffMs * (1 - Math.random() / 4);
        this.#listener.retry(failure.summary);
        await this.#board.timers.sleep(waitMs, this.#cancellation);
      }
    }
  }

  /** Null if the request has been changed to suit the server, and should be sent again. */
  async #request(): Promise<Reply | null> {
    const conversation = this.#conversation;
    const usage = { input: 0, output: 0 };
    let kept = 0;
    let unsaid = '';
    const reader = conversation.read({
      usage,
      text: (piece) => void (unsaid += piece),
      keep: (characters) => {
        kept += characters;
        if (!(kept <= this.#room)) throw oversizedReply(this.#host);
      },
    });
    // Once per network chunk, which spares the link a frame per word. Half a surrogate pair must wait.
    const say = (): void => {
      const whole = unsaid.replace(/[\ud800-\udbff]$/, '');
      unsaid = unsaid.slice(whole.length);
      if (whole) this.#listener.text(whole.toWellFormed());
    };
    const replyBody = openReplyBody(reader, this.#host, this.#apiKey);
    let sentBytes = 0;
    const body = (): Uint8Array => {
      const bytes = encodeJson(conversation.body(), this.#board.host.utf8);
      sentBytes = bytes.length;
      return bytes;
    };
    try {
      const response = await this.#board.http.request({
        method: 'POST',
        url: conversation.url,
        headers: { ...conversation.headers, 'content-type': 'application/json' },
        body,
        timeoutMs: TIMEOUT_MS,
        cancellation: this.#cancellation,
        onText(text) {
          replyBody.push(text);
          say();
        },
      });
      if (response.ok) {
        const reply = replyBody.end();
        say();
        this.#room -= kept;
        return { ...reply, text: reply.text.toWellFormed() };
      }
      if (response.status === 400 && conversation.adapt?.(response.text)) return null;
      const outOfCredit =
        response.status === 429 && conversation.isOutOfCredit(response.headers, response.text);
      throw statusFailure(this.#host, response, providerWords(response.text, this.#apiKey), outOfCredit);
    } finally {
      this.#listener.spent(usage, kept && Math.ceil((sentBytes + kept) / CHARACTERS_PER_TOKEN));
    }
  }
}
