import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

/** Carries a board's connections, and stops them all just before a chosen packet in either direction. */
export async function startTripwire(board: { host: string; port: number }) {
  const sockets = new Set<Socket>();
  let trap: { at: number; spring: () => void } | undefined;
  let held: (() => void)[] | undefined;

  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ host: board.host, port: board.port, noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      const pass = (step: () => void) => (held ? held.push(step) : step());
      sockets.add(from);
      from.on('error', () => undefined);
      from.on('close', () => {
        sockets.delete(from);
        pass(() => to.destroySoon());
      });
      from.on('data', (packet) => {
        if (++wire.packets === trap?.at) {
          held = [];
          trap.spring();
        }
        pass(() => to.write(packet));
      });
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const wire = {
    address: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    packets: 0,
    stopAt: (count: number) => new Promise<void>((spring) => (trap = { at: wire.packets + count, spring })),
    /** Lets what was held arrive after all. */
    release() {
      const steps = held ?? [];
      trap = held = undefined;
      for (const step of steps) step();
    },
    /** Loses what was held, and every connection with it. */
    cut() {
      trap = held = undefined;
      for (const socket of sockets) socket.destroy();
    },
  };
  onTestFinished(() => {
    wire.cut();
    server.close();
  });
  return wire;
}
