import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Proxy } from '../../firmware/core/host.ts';
import type { TestBoard } from '../support/board.ts';
import { connectProbe, startProbe } from './probe.ts';

// Every name and address resolves to this computer here, so even a broken guard could reach nothing else.
const lookup = vi.hoisted(() => vi.fn());
vi.mock('node:dns/promises', () => ({ lookup }));

/** A server that counts its callers and hangs up. */
async function startWitness() {
  lookup.mockReset().mockResolvedValue({ address: '127.0.0.1' });
  const server = createServer((socket) => {
    witness.calls++;
    socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const witness = { calls: 0, port: (server.address() as AddressInfo).port };
  return witness;
}

/** How an HTTP request and a WebSocket to the same place end. */
async function reach(board: TestBoard, place: string, proxy: Proxy | null = null) {
  const { run } = await connectProbe(board);
  const request = JSON.stringify({
    method: 'GET',
    url: `http://${place}/`,
    headers: {},
    proxy,
    timeoutMs: 15_000,
  });
  await run(`(host, events) => {
    events.length = 0;
    host.http.request(${request}, new Uint8Array(0));
    host.sockets.connect('ws://${place}/', ${JSON.stringify(proxy)});
  }`);
  const endings = () =>
    run<string[]>((_host, events) => events.map((event) => String(event.message ?? event.reason)));
  await expect.poll(endings).toHaveLength(2);
  return endings();
}

const REFUSED = Array(2).fill(expect.stringContaining('--online'));

test('an outside name or address is refused without even a lookup', async () => {
  const witness = await startWitness();
  const board = await startProbe({ light: true });
  for (const host of [
    'api.example',
    'localhost.example',
    '127.0.0.1.example',
    '192.0.2.1',
    '[2001:db8::1]',
  ]) {
    expect(await reach(board, `${host}:${witness.port}`)).toEqual(REFUSED);
  }
  expect([lookup.mock.calls, witness.calls]).toEqual([[], 0]);
});

test('the address that a local name resolves to is checked too', async () => {
  const witness = await startWitness();
  // Not loopback by its number, yet a connection to it would stay on this computer.
  lookup.mockResolvedValue({ address: '0.0.0.0' });
  expect(await reach(await startProbe({ light: true }), `localhost:${witness.port}`)).toEqual(REFUSED);
  expect(witness.calls).toBe(0);
});

test.each(['http', 'socks5'] as const)('a %s proxy is no way out', async (type) => {
  const witness = await startWitness();
  const board = await startProbe({ light: true });
  const { port } = witness;
  expect(await reach(board, 'api.example', { type, host: '127.0.0.1', port })).toEqual(REFUSED);
  expect(await reach(board, `127.0.0.1:${port}`, { type, host: 'proxy.example', port })).toEqual(REFUSED);
  expect(witness.calls).toBe(0);
});

test('an online board looks the name up and calls it', async () => {
  const witness = await startWitness();
  await reach(await startProbe({ light: true, online: true }), `api.example:${witness.port}`);
  expect(witness.calls).toBe(2);
});
