import { onTestFinished } from 'vitest';
import { sendJson, serveLoopback } from '../../app/simulator/demo-model/loopback.ts';
import { demand } from './model-script.ts';
import { parseStrictly } from './model-server.ts';

export interface Hit {
  title: string;
  url: string;
  text: string;
}

export const SEARCH_KEY = 'search-key-for-tests';

/** Brave and Tavily for one test, at their own paths. Both take only `SEARCH_KEY`. */
export async function startSearch(hits: Hit[]): Promise<{ url: string; queries: string[] }> {
  const queries: string[] = [];
  const server = await serveLoopback(({ method, url = '', headers }, body, response) => {
    const { pathname, searchParams } = new URL(url, 'http://127.0.0.1');
    if (method === 'GET' && pathname === '/res/v1/web/search') {
      if (headers['x-subscription-token'] !== SEARCH_KEY) {
        return sendJson(response, 422, { error: { detail: 'The provided subscription token is invalid.' } });
      }
      const query = searchParams.get('q') ?? '';
      demand(query && [...query].length <= 400 && query.split(/\s+/).length <= 50, 'q is empty or too long');
      demand(Number(searchParams.get('count')) <= 20, 'count is over 20');
      queries.push(`brave: ${query}`);
      const plain = searchParams.get('text_decorations') === 'false';
      const results = hits.map(({ text, ...hit }) => ({
        ...hit,
        description: plain ? text : `<strong>${text}</strong>`,
      }));
      return sendJson(response, 200, { type: 'search', ...(hits.length > 0 && { web: { results } }) });
    }
    demand(method === 'POST' && pathname === '/search', 'Not found');
    if (headers.authorization !== `Bearer ${SEARCH_KEY}`) {
      return sendJson(response, 401, { detail: { error: 'Unauthorized: missing or invalid API key.' } });
    }
    const { query, max_results: count } = parseStrictly(body);
    demand(typeof query === 'string' && query && [...query].length <= 400, 'Query is empty or too long');
    demand(Number(count) <= 20, 'max_results is over 20');
    queries.push(`tavily: ${query}`);
    sendJson(response, 200, { results: hits.map(({ text, ...hit }) => ({ ...hit, content: text })) });
  });
  onTestFinished(() => server.close());
  return { url: server.url, queries };
}
