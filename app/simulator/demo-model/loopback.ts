import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import type { SecureContextOptions } from 'node:tls';

export interface LoopbackServer {
  url: string;
  /** For WebSockets on the same port. */
  server: Server;
  close(): Promise<void>;
}

export type Handler = (
  request: IncomingMessage,
  body: Buffer,
  response: ServerResponse,
) => Promise<void> | void;

/** Serves on a free port of 127.0.0.1. A handler that throws answers 400 with its message. */
export async function serveLoopback(handle: Handler, tls?: SecureContextOptions): Promise<LoopbackServer> {
  const server = tls ? createTlsServer(tls) : createServer();
  // As long as the services that this stands in for, so that a board's next turn finds its connection.
  server.keepAliveTimeout = 90_000;
  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    buffer(request)
      .then((body) => handle(request, body, response))
      .catch((error: unknown) => {
        if (response.headersSent) response.destroy();
        else sendError(response, 400, 'invalid_request_error', (error as Error).message);
      });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    server,
    url: `${tls ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

export function sendError(response: ServerResponse, status: number, type: string, message: string): void {
  sendJson(response, status, { type: 'error', error: { type, message } });
}
