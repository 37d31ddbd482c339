import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { createClient } from '../../app/api/client.ts';
import { useCli } from '../cli/cli.ts';

const cli = useCli();

async function openPage(url: URL) {
  const socket = new WebSocket(`ws://${url.host}/api`, [url.hash.replace('#token=', '')]);
  onTestFinished(() => socket.terminate());
  await once(socket, 'open');
  return createClient({
    send: (message) => socket.send(message),
    onMessage: (listener) => socket.on('message', (data) => listener(String(data))),
    onClose: (listener) => socket.on('close', listener),
    close: () => socket.close(),
  });
}

test('`serve` starts on a damaged database, says so, and its page can repair it', async () => {
  mkdirSync(cli.data);
  writeFileSync(join(cli.data, 'fleet.db'), Buffer.alloc(8192, 'damaged'));
  const serving = await cli.serve();
  const page = await openPage(new URL(serving.documents()[0].url));

  await expect(page.call('fleet.list', {})).rejects.toMatchObject({ code: 'database-damaged' });
  expect(await page.call('data.repair', {})).toMatchObject({ wasDamaged: true });
  await expect.poll(() => page.call('fleet.list', {}), { timeout: 60_000 }).toEqual(expect.any(Array));

  const { status, stderr } = await serving.stop();
  expect([status, stderr]).toEqual([0, expect.stringContaining('fleet.db is damaged')]);
  await expect.poll(() => existsSync(join(cli.data, 'engine.address'))).toBe(false);
});
