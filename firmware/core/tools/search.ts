import { BoardError } from '../../protocol/errors.ts';
import type { Tool } from '../agent/agent.ts';
import type { Board } from '../board/board.ts';
import { hostOf, HttpError, type HttpOptions } from '../board/http.ts';
import { isObject, parseObject } from '../board/json.ts';
import { oneLine } from '../board/text.ts';
import { bearer } from '../models/conversation.ts';
import { providerWords } from '../models/provider-error.ts';

const RESULTS = 5;
const TIMEOUT_MS = 15_000;
/** Brave allows one request a second. */
const RATE_WAIT_MS = 1100;

interface Search {
  keySetting: 'search.tavilyKey' | 'search.braveKey';
  request: Pick<HttpOptions, 'method' | 'url' | 'headers' | 'body'>;
  hits(body: Record<string, unknown>): unknown;
}

function chooseSearch({ settings }: Board, query: string): Search {
  const tavilyKey = settings.get('search.tavilyKey');
  const braveKey = settings.get('search.braveKey');
  if (tavilyKey) {
    return {
      keySetting: 'search.tavilyKey',
      request: {
        method: 'POST',
        url: `${settings.get('search.tavilyUrl')}/search`,
        headers: { ...bearer(tavilyKey), 'content-type': 'application/json' },
        body: JSON.stringify({ query, max_results: RESULTS }),
      },
      hits: (body) => body.results,
    };
  }
  if (!braveKey) {
    throw new BoardError(
      'unavailable',
      'No search API key configured. Set search.tavilyKey or search.braveKey.',
    );
  }
  const parameters = `q=${encodeURIComponent(query)}&count=${RESULTS}&text_decorations=false&result_filter=web`;
  return {
    keySetting: 'search.braveKey',
    request: {
      method: 'GET',
      url: `${settings.get('search.braveUrl')}/res/v1/web/search?${parameters}`,
      headers: { 'x-subscription-token': braveKey, accept: 'application/json' },
    },
    hits: (body) => (isObject(body.web) ? body.web.results : []),
  };
}

/** Cut to what both services take: 50 words and 400 characters. */
function queryOf(given: unknown): string {
  const words = typeof given === 'string' ? given.trim().split(/\s+/, 50).join(' ') : '';
  if (!words) throw new BoardError('invalid', "missing 'query' field");
  return words
    .slice(0, 400)
    .replace(/[\ud800-\udbff]$/, '')
    .toWellFormed();
}

function formatHit({ title, url, content, description }: Record<string, unknown>, index: number): string {
  const line = (value: unknown, bytes: number): string =>
    typeof value === 'string' ? oneLine(value, bytes) : '';
  return `${index + 1}. ${line(title, 200)}\n   ${line(url, 400)}\n   ${line(content ?? description, 900)}\n\n`;
}

function failure(cause: string): BoardError {
  return new BoardError('unavailable', `Search request failed: ${cause}`);
}

export function searchTool(board: Board): Tool {
  return {
    name: 'web_search',
    description: 'Search the web for facts that are recent or that you do not know.',
    fields: { query: { type: 'string', description: 'What to look for' } },
    required: ['query'],
    readsWeb: true,
    async run(input, { cancellation }) {
      const search = chooseSearch(board, queryOf(input.query));
      const key = board.settings.get(search.keySetting);
      const host = hostOf(search.request.url);
      const options = { ...search.request, timeoutMs: TIMEOUT_MS, cancellation };
      let response;
      try {
        response = await board.http.request(options);
        if (response.status === 429) {
          await board.timers.sleep(RATE_WAIT_MS, cancellation);
          response = await board.http.request(options);
        }
      } catch (error) {
        throw error instanceof HttpError ? failure(error.message) : error;
      }
      if (!response.ok) {
        const words = providerWords(response.text, key);
        throw failure(
          `${host} answered HTTP ${response.status}: "${words}". Check ${search.keySetting} and its plan.`,
        );
      }
      const body = parseObject(response.text);
      const hits = body && search.hits(body);
      if (!Array.isArray(hits)) throw failure(`${host} sent something other than search results.`);
      return hits.filter(isObject).slice(0, RESULTS).map(formatHit).join('') || 'No web results found.';
    },
  };
}
