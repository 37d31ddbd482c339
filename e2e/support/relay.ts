import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** Stands in the network between the app and a board, where it counts bytes and can lose the link. */
export async function startRelay(board: { host: string; port: number }) {
  const sockets = new Set<Socket>();
  const relay = {
    host: '127.0.0.1',
    port: 0,
    /** In both directions, TLS included. */
    bytes: 0,
    isBlocked: false,
    /** The link drops in place of the board's packet after this many. */
    packetsLeft: Infinity,
    drop() {
      relay.packetsLeft = Infinity;
      for (const socket of sockets) socket.destroy();
    },
    async close() {
      relay.drop();
      await once(server.close(), 'close');
    },
  };
  const server = createServer({ noDelay: true }, (app) => {
    if (relay.isBlocked) return void app.destroy();
    const far = connect({ host: board.host, port: board.port, noDelay: true });
    for (const [from, to] of [
      [app, far],
      [far, app],
    ] as const) {
      sockets.add(from);
      from.on('error', () => undefined).on('close', () => sockets.delete(from) && to.destroy());
      from.on('data', (chunk) => {
        if (from === far && relay.packetsLeft-- <= 0) return relay.drop();
        relay.bytes += chunk.length;
        to.write(chunk);
      });
    }
  });
  await once(server.listen(0, relay.host), 'listening');
  relay.port = (server.address() as AddressInfo).port;
  return relay;
}
