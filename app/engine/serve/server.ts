import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import { type WebSocket, WebSocketServer } from 'ws';
import type { TextChannel } from '../../api/channel.ts';
import { FleetError, toErrorData } from '../../api/errors.ts';
import { SOCKET_PATH } from '../../api/window-port.ts';
import type { StartDemoFleet } from '../demo.ts';
import { PAGE_FOLDER } from '../own-files.ts';
import { type ConnectOptions, connectToEngine } from '../process/connect.ts';
import { holdEngine } from '../process/hold.ts';
import { runSwitchboard, type SwitchboardOptions } from './switchboard.ts';

const HEADERS = {
  'Content-Security-Policy': "frame-ancestors 'none'",
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'no-referrer',
  'Cache-Control': 'no-cache',
};

export interface ServeOptions extends ConnectOptions {
  port?: number;
  startDemoFleet: StartDemoFleet;
  /** Is told if the engine does not start, for a cause that the page shows with its ways out. */
  onStorageFault: (message: string) => void;
}

/** Serves the window's page on loopback. The page's files are public; all data goes over a socket behind a token. */
export async function serveWindow(options: ServeOptions): Promise<{ url: string; close(): Promise<void> }> {
  const connect: SwitchboardOptions['connect'] = (how) => connectToEngine({ ...options, ...how });
  const releaseEngine = await holdEngine(connect, {
    onRefusal(error) {
      const { code, message } = toErrorData(error);
      if (code !== 'database-damaged' && code !== 'disk-full') throw error;
      options.onStorageFault(message);
    },
  });
  const token = randomBytes(24).toString('hex');
  const files = sirv(fileURLToPath(PAGE_FOLDER));
  const pages = new Set<Promise<void>>();

  const server = createServer((request, response) => {
    response.setHeaders(new Map(Object.entries(HEADERS)));
    if (isFromOwnPage(request)) files(request, response);
    else response.writeHead(403).end('Forbidden');
  });
  const sockets = new WebSocketServer({ noServer: true, path: SOCKET_PATH });
  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    if (!isFromOwnPage(request) || !offersToken(request, token))
      return void socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    sockets.handleUpgrade(request, socket, head, (webSocket) => {
      const page = runSwitchboard(channelOf(webSocket), { connect, startDemoFleet: options.startDemoFleet });
      pages.add(page);
      void page.then(() => pages.delete(page));
    });
  });

  await once(server.listen(options.port ?? 0, '127.0.0.1'), 'listening').catch((error: unknown) => {
    releaseEngine();
    throw new FleetError(
      'conflict',
      `The page cannot be served on that port: ${toErrorData(error).message}.`,
    );
  });

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/#token=${token}`,
    async close() {
      sockets.clients.forEach((webSocket) => webSocket.terminate());
      server.close().closeAllConnections();
      releaseEngine();
      await Promise.all(pages);
    },
  };
}

/** Any port, as an SSH tunnel may change it. The Host check stops DNS rebinding. */
function isFromOwnPage({ headers: { host = '', origin } }: IncomingMessage): boolean {
  return (
    /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host) && (origin === undefined || origin === `http://${host}`)
  );
}

function offersToken({ headers }: IncomingMessage, token: string): boolean {
  const offered = Buffer.from(headers['sec-websocket-protocol'] ?? '');
  return offered.length === token.length && timingSafeEqual(offered, Buffer.from(token));
}

function channelOf(webSocket: WebSocket): TextChannel {
  webSocket.on('error', () => webSocket.terminate());
  return {
    send: (message) => webSocket.send(message),
    onMessage: (listener) => webSocket.on('message', (data: Buffer) => listener(data.toString())),
    onClose: (listener) => webSocket.on('close', listener),
    close: () => webSocket.close(),
  };
}
