import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { connect, createServer, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';

/** Gives the peer's own address for a name and port that stand for it. A proxy refuses all else. */
export type Route = (name: string, port: number) => { host: string; port: number } | undefined;

function splice(client: Duplex, target: NonNullable<ReturnType<Route>>, granted: string | Buffer) {
  const upstream = connect({ ...target, noDelay: true }, () => {
    client.write(granted);
    client.pipe(upstream).pipe(client);
  });
  upstream.on('error', () => client.destroy());
  client.on('close', () => upstream.destroy());
}

export function createConnectProxy(route: Route) {
  return createHttpServer((_request, response) => response.writeHead(405).end()).on(
    'connect',
    (request, client) => {
      const [name, port] = request.url!.split(':');
      const target = route(name!, Number(port));
      if (target) splice(client, target, 'HTTP/1.1 200 Connection established\r\n\r\n');
      else client.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    },
  );
}

async function take(socket: Socket, length: number): Promise<Buffer> {
  for (;;) {
    const bytes = socket.read(length);
    if (bytes) return bytes;
    await once(socket, 'readable');
  }
}

/** RFC 1928, without authentication, for targets given by name. */
export function createSocksProxy(route: Route) {
  const reply = (code: number) => Buffer.from([5, code, 0, 1, 0, 0, 0, 0, 0, 0]);
  async function serve(client: Socket) {
    await take(client, (await take(client, 2))[1]!);
    client.write(Buffer.from([5, 0]));
    const [, , , addressType, nameLength] = await take(client, 5);
    if (addressType !== 3) return void client.end(reply(8));
    const name = (await take(client, nameLength!)).toString();
    const target = route(name, (await take(client, 2)).readUInt16BE());
    if (target) splice(client, target, reply(0));
    else client.end(reply(2));
  }
  return createServer({ noDelay: true }, (client) => void serve(client).catch(() => client.destroy()));
}
