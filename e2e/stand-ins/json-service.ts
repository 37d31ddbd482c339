import type { IncomingMessage, ServerResponse } from 'node:http';
import { onTestFinished } from 'vitest';
import { sendJson, serveLoopback } from '../../app/simulator/demo-model/loopback.ts';

export interface Tls {
  key: string;
  cert: string;
}

export interface Answer {
  status?: number;
  body: unknown;
}

/** A JSON service on loopback, closed after the test. A body that is not UTF-8 JSON gets a 400. */
export async function startJsonService<Body>(
  answer: (body: Body, request: IncomingMessage, response: ServerResponse) => Answer | Promise<Answer>,
  tls?: Tls,
) {
  const service = await serveLoopback(async (request, bytes, response) => {
    const parsed = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
    const { status = 200, body } = await answer(parsed, request, response);
    sendJson(response, status, body);
  }, tls);
  onTestFinished(() => void service.close());
  return service;
}
