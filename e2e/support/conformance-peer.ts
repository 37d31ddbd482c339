import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { type AddressInfo, connect, type Server } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { WebSocket, WebSocketServer } from 'ws';
import type { Parameters } from '../../firmware/conformance/messages.ts';
import { MAX_MESSAGE_BYTES } from '../../firmware/protocol/constants.ts';
import { createServerIdentity } from './conformance-certificate.ts';
import { createConnectProxy, createSocksProxy, type Route } from './conformance-proxies.ts';

export interface BoardServers {
  host: string;
  port: number;
  gatewayPort: number;
}

export type ConformancePeer = Awaited<ReturnType<typeof startConformancePeer>>;

/** The far end of the suite's network cases. `host` is an address of this computer that the board can reach. */
export async function startConformancePeer(host = '127.0.0.1') {
  const servers: Server[] = [];
  const connections: { destroy(): void }[] = [];
  const held: ServerResponse[] = [];
  let farewell = Promise.resolve('');
  let board: BoardServers | undefined;

  function converse(socket: WebSocket) {
    let last = '';
    farewell = new Promise((resolve) => socket.on('close', () => resolve(last)));
    socket.on('error', () => socket.terminate());
    socket.on('message', (frame: Buffer, binary) => {
      last = binary ? '' : frame.toString();
      if (last === 'close') socket.close(1000, 'as asked');
      else if (last === 'too-large') socket.send(Buffer.alloc(MAX_MESSAGE_BYTES + 1));
      else if (last === 'ping') socket.once('pong', () => socket.send('ponged')).ping();
      else if (last !== 'fragments') socket.send(frame, { binary });
      else ['one ', 'two'].forEach((part, index) => socket.send(part, { fin: index === 1 }));
    });
  }

  function callBack(server: string) {
    const origin =
      server === 'gateway'
        ? `ws://${board!.host}:${board!.gatewayPort}`
        : `wss://${board!.host}:${board!.port}`;
    const socket = new WebSocket(`${origin}/path?token=a%20b`, {
      rejectUnauthorized: false,
      origin: 'http://peer.test',
      headers: { authorization: 'Bearer suite' },
    });
    connections.push({ destroy: () => socket.terminate() });
    converse(socket);
  }

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const [path, query = ''] = request.url!.split('?');
    const { socket } = request;
    switch (path) {
      case '/describe':
        return response
          .setHeader('X-Peer', 'Mixed Case')
          .end(`${request.method} ${request.url} ${request.headers['x-suite']}`);
      case '/echo':
        return response.end(await buffer(request));
      case '/status':
        return response.writeHead(Number(query), { 'Retry-After': 7, Location: '/describe' }).end('because');
      case '/connection':
        return response.end(String(socket.remotePort));
      case '/close-soon':
        return response.end(() => socket.end());
      case '/held':
        held.push(response);
        return response.write('1');
      case '/release':
        for (const other of held.splice(0)) other.end('2');
        return response.end();
      case '/cut-off':
        return response.writeHead(200, { 'Content-Length': 100 }).write('part', () => socket.destroy());
      case '/silent':
        return;
      case '/farewell':
        return response.end(await farewell);
      case '/call-back':
        callBack(query);
        return response.end();
      default:
        return response.writeHead(404).end();
    }
  }

  async function listen(server: Server) {
    servers.push(server);
    server.on('connection', (socket) => connections.push(socket.on('error', () => socket.destroy())));
    await once(server.listen(0, host), 'listening');
    return (server.address() as AddressInfo).port;
  }

  function serve(server: ReturnType<typeof createServer>) {
    server.keepAliveTimeout = 60_000;
    server.on(
      'request',
      (request, response) => void answer(request, response).catch(() => response.destroy()),
    );
    new WebSocketServer({ server, path: '/socket' }).on('connection', converse);
    return listen(server);
  }

  const trusted = await createServerIdentity([host, 'peer.test']);
  const plainPort = await serve(createServer());
  const trustedPort = await serve(createTlsServer(trusted));
  const untrustedPort = await serve(createTlsServer(await createServerIdentity([host])));
  const route: Route = (name, port) =>
    name === 'peer.test' ? { host, port: port === 443 ? trustedPort : plainPort } : undefined;
  const proxies: Parameters['proxies'] = [
    { type: 'http', host, port: await listen(createConnectProxy(route)) },
    { type: 'socks5', host, port: await listen(createSocksProxy(route)) },
  ];
  // The port of an outgoing connection is taken, so no other test can come to listen on it.
  const placeholder = connect({ host, port: plainPort, localAddress: host });
  connections.push(placeholder.on('error', () => placeholder.destroy()));
  await once(placeholder, 'connect');

  return {
    parameters: {
      http: `http://${host}:${plainPort}`,
      untrustedHttps: `https://${host}:${untrustedPort}`,
      closedPort: placeholder.localPort!,
      proxies,
    } satisfies Parameters,
    /** For a host that can be told to trust `ca`. */
    trustedHttps: `https://${host}:${trustedPort}`,
    ca: trusted.cert,
    callBackAt: (servers: BoardServers) => void (board = servers),
    close() {
      for (const server of servers) server.close();
      for (const connection of connections) connection.destroy();
    },
  };
}
