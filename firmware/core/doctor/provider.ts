import type { Board } from '../board/board.ts';
import { hostOf, type HttpOptions, type HttpResponse } from '../board/http.ts';
import {
  anthropicEndpoint,
  type Endpoint,
  needsCompletionTokens,
  openAiEndpoint,
} from '../models/endpoint.ts';
import { providerWords } from '../models/provider-error.ts';

const TIMEOUT_MS = 15_000;
/** A local server may first have to load the model. */
const REPLY_TIMEOUT_MS = 90_000;
const REPLY_TOKENS = 16;
const MAX_MODELS = 1000;
const MAX_LIST_CHARACTERS = 4 << 20;
const ID = /"id"\s*:\s*"([ !#-~]{1,127})"/g;
const LONGEST_MATCH = 200;

/** The model server in the settings, as they are now. Calls reject with `HttpError`. */
export class Provider {
  readonly #board: Board;
  readonly #endpoint: Endpoint;
  readonly #isOpenAi: boolean;
  readonly #key: string;

  constructor(board: Board) {
    const { settings } = board;
    this.#board = board;
    this.#key = settings.get('llm.apiKey');
    this.#isOpenAi = settings.get('llm.provider') === 'openai';
    this.#endpoint = (this.#isOpenAi ? openAiEndpoint : anthropicEndpoint)(
      settings.get('llm.baseUrl'),
      this.#key,
    );
  }

  get root(): string {
    return this.#endpoint.root;
  }

  /** OpenRouter's list is far larger than the heap allows, so the ids are picked out as it passes. */
  async listModels(): Promise<{ response: HttpResponse; models: string[] }> {
    const ids = new Set<string>();
    let tail = '';
    let characters = 0;
    const response = await this.get(this.#isOpenAi ? '/models' : `/models?limit=${MAX_MODELS}`, (piece) => {
      if ((characters += piece.length) > MAX_LIST_CHARACTERS)
        throw new Error('The list of models does not end.');
      const text = tail + piece;
      for (const [, id = ''] of text.matchAll(ID)) {
        // vLLM gives each model's permissions an id too.
        if (ids.size < MAX_MODELS && !id.startsWith('modelperm-')) ids.add(id.replaceAll('\\/', '/'));
      }
      tail = text.slice(-LONGEST_MATCH);
    });
    return { response, models: [...ids] };
  }

  get(path: string, onText?: HttpOptions['onText']): Promise<HttpResponse> {
    const { root, headers } = this.#endpoint;
    return this.#board.http.request({
      method: 'GET',
      url: root + path,
      headers,
      timeoutMs: TIMEOUT_MS,
      onText,
    });
  }

  /** The one request that is charged for. */
  greet(model: string): Promise<HttpResponse> {
    const { url, headers } = this.#endpoint;
    const limit = needsCompletionTokens(url) ? 'max_completion_tokens' : 'max_tokens';
    return this.#board.http.request({
      method: 'POST',
      url,
      headers: { ...headers, 'content-type': 'application/json' },
      body: JSON.stringify({ model, [limit]: REPLY_TOKENS, messages: [{ role: 'user', content: 'Hi' }] }),
      timeoutMs: REPLY_TIMEOUT_MS,
    });
  }

  describe({ status, text }: HttpResponse): string {
    const words = providerWords(text, this.#key);
    return `${hostOf(this.root)} answered HTTP ${status}${words && `: "${words}"`}`;
  }
}
