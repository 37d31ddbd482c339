import type { MessageCreateParams } from '@anthropic-ai/sdk/resources/messages';
import { setTimeout as sleep } from 'node:timers/promises';
import { answerDemo } from './demo-script.ts';
import { sendError, sendJson, serveLoopback } from './loopback.ts';
import type { LoopbackServer } from './loopback.ts';
import { buildMessage, readPrompt, streamMessage } from './messages-api.ts';

/** Slow enough to see the reply stream in. */
const EVENT_GAP_MS = 12;

/** A scripted model that speaks the Anthropic Messages API. Its `url` is a board's `llm.baseUrl`. */
export function startDemoModel(): Promise<LoopbackServer> {
  return serveLoopback(async (request, body, response) => {
    if (request.method !== 'POST' || request.url !== '/v1/messages') {
      return sendError(response, 404, 'not_found_error', 'The demo model serves only POST /v1/messages.');
    }
    const params = JSON.parse(body.toString()) as MessageCreateParams;
    const message = buildMessage(params, answerDemo(readPrompt(params)));
    if (!params.stream) return sendJson(response, 200, message);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of streamMessage(message)) {
      if (response.destroyed) return;
      response.write(event);
      await sleep(EVENT_GAP_MS);
    }
    response.end();
  });
}
