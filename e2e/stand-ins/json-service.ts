import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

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
  const server = tls ? createTlsServer(tls) : createServer();
  server.on('request', async (request, response) => {
    const { status = 200, body } = await buffer(request)
      .then((bytes) => JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes)))
      .then(
        (parsed) => answer(parsed, request, response),
        (): Answer => ({ status: 400, body: 'Bad Request' }),
      );
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return { server, url: `${tls ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}` };
}
