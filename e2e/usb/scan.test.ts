import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { startBoard } from '../support/board.ts';
import { startApp } from '../support/engine.ts';

test('a scan finds a managed board, and says nothing to a stock gateway', async () => {
  const heard: Buffer[] = [];
  const ended: Promise<unknown>[] = [];
  const gateway = createServer((socket) =>
    ended.push(
      once(
        socket.on('data', (bytes) => heard.push(bytes)),
        'close',
      ),
    ),
  );
  onTestFinished(() => void gateway.close());
  await once(gateway.listen(0, '127.0.0.1'), 'listening');
  const gatewayPort = (gateway.address() as { port: number }).port;
  const [board, app] = await Promise.all([startBoard({ light: true }), startApp()]);
  const scan = (managementPort: number) =>
    app.call('discovery.scan', { range: '127.0.0.1', managementPort, gatewayPort });

  expect(await scan(board.port)).toMatchObject([{ id: board.id, kind: 'managed', status: 'unpaired' }]);
  await board.close();
  const found = await scan(board.port);
  expect(found).toMatchObject([{ kind: 'stock', adopted: false, address: `127.0.0.1:${gatewayPort}` }]);
  expect(await scan(board.port)).toEqual(found);
  await Promise.all(ended);
  expect(ended.length).toBeGreaterThan(0);
  expect(heard).toEqual([]);
});
