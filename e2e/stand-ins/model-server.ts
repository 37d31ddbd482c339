import type { SecureContextOptions } from 'node:tls';
import { sendError, sendJson, serveLoopback } from '../../app/simulator/demo-model/loopback.ts';
import type { LoopbackServer } from '../../app/simulator/demo-model/loopback.ts';
import { anthropicDialect } from './anthropic.ts';
import { demand } from './model-script.ts';
import type { Dialect, ModelRequest, Script } from './model-script.ts';
import { openAiDialect } from './openai.ts';

const MODELS = ['stand-in', 'stand-in-mini'];

export interface ModelOptions {
  /** Refuses any other key. */
  apiKey?: string;
  tls?: SecureContextOptions;
}

export interface ModelServer extends LoopbackServer {
  /** Those that passed the checks. */
  requests: ModelRequest[];
}

/** Parses as the services do, which take neither bad UTF-8 nor a lone surrogate. */
export function parseStrictly(bytes: Buffer): Record<string, unknown> {
  return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes), (key, value) => {
    demand(
      key.isWellFormed() && (typeof value !== 'string' || value.isWellFormed()),
      'lone surrogate in string',
    );
    return value;
  });
}

/** Anthropic at `/v1/messages`, and an OpenAI-compatible server at `/chat/completions` under any base. */
export async function serveModel(script: Script, { apiKey, tls }: ModelOptions = {}): Promise<ModelServer> {
  const requests: ModelRequest[] = [];
  const anthropic = anthropicDialect();
  const openAi = openAiDialect();
  const server = await serveLoopback(async ({ url: path = '', headers }, bytes, response) => {
    const dialect: Dialect<never> | false =
      path === '/v1/messages' ? anthropic : /^(\/\w+)*\/chat\/completions$/.test(path) && openAi;
    const isList = /^\/v1\/models(\?|$)/.test(path);
    if (!dialect && !isList) return sendError(response, 404, 'not_found_error', 'Not found');
    if (apiKey && headers.authorization !== `Bearer ${apiKey}`) {
      return sendError(response, 401, 'authentication_error', `Incorrect API key: ${headers.authorization}`);
    }
    if (!dialect) return sendJson(response, 200, { data: MODELS.map((id) => ({ id })), has_more: false });
    demand(headers['content-type'] === 'application/json', 'The body must be application/json');
    const body = parseStrictly(bytes);
    const prompt = dialect.read(body as never, headers);
    const request = { ...prompt, path, headers, body, messages: body.messages as ModelRequest['messages'] };
    requests.push(request);
    const answer = await script(request);
    const { document, events } = dialect.render(body as never, answer);
    if (answer.plain || !body.stream) return sendJson(response, 200, document);
    response.setHeader('content-type', 'text/event-stream; charset=utf-8');
    if (answer.send) await answer.send(response, events);
    else response.end(events.join(''));
  }, tls);
  return { ...server, requests };
}
