import { bearer } from './conversation.ts';

export interface Endpoint {
  /** Where the API's paths start, such as `/models`. */
  root: string;
  /** Where a reply is asked for. */
  url: string;
  headers: Record<string, string>;
}

export function anthropicEndpoint(baseUrl: string, apiKey: string): Endpoint {
  const root = `${baseUrl.replace(/(\/v1(\/messages)?)?\/*$/, '')}/v1`;
  return { root, url: `${root}/messages`, headers: { ...bearer(apiKey), 'anthropic-version': '2023-06-01' } };
}

/** People leave out `/v1`. A server that has none is given with its whole `/chat/completions`. */
export function openAiEndpoint(baseUrl: string, apiKey: string): Endpoint {
  const lacksVersion = /^\w+:\/\/(?:[^/]+|openrouter\.ai\/api)\/*$/.test(baseUrl);
  const root = baseUrl.replace(/(\/chat\/completions)?\/*$/, '') + (lacksVersion ? '/v1' : '');
  return { root, url: `${root}/chat/completions`, headers: bearer(apiKey) };
}

/** OpenAI's own newer models refuse `max_tokens`, and other servers know nothing else. */
export function needsCompletionTokens(url: string): boolean {
  return url.startsWith('https://api.openai.com/');
}
