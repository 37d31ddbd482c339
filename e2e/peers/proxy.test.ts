import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startFeishu } from '../stand-ins/feishu.ts';
import { startModel } from '../stand-ins/model.ts';
import { startTelegram } from '../stand-ins/telegram.ts';
import {
  FEISHU_OWNER,
  feishuValues,
  openGateway,
  OWNER,
  startChannelBoard,
  telegramValues,
} from '../support/channel-board.ts';
import { createServerIdentity } from '../support/conformance-certificate.ts';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

async function isListening(port: number) {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect').then(
    () => Boolean(socket.destroy()),
    () => false,
  );
}

/** Runs tinyproxy or microsocks on loopback until the test ends. */
async function startProxy(type: 'http' | 'socks5') {
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), 'mimifleet-proxy-'));
  const [config, log] = [join(folder, 'tinyproxy.conf'), join(folder, 'log')];
  writeFileSync(log, '');
  writeFileSync(config, `Listen 127.0.0.1\nPort ${port}\nTimeout 600\nLogLevel Connect\nLogFile "${log}"\n`);
  const [program, ...options] =
    type === 'http' ? ['tinyproxy', '-d', '-c', config] : ['microsocks', '-i', '127.0.0.1', '-p', `${port}`];
  const child = spawn(program!, options, { stdio: ['ignore', 'ignore', 'pipe'] });
  let printed = '';
  child.stderr.on('data', (text) => (printed += text));
  const stop = () => child.kill('SIGKILL');
  onTestFinished(() => {
    stop();
    rmSync(folder, { recursive: true });
  });
  await once(child, 'spawn').catch((cause) => {
    throw new Error(`${program} is missing. Install Debian's tinyproxy-bin and microsocks.`, { cause });
  });
  await expect.poll(() => isListening(port)).toBe(true);
  return {
    stop,
    log: () => printed + readFileSync(log, 'utf8'),
    values: { 'proxy.type': type, 'proxy.host': '127.0.0.1', 'proxy.port': `${port}` },
  };
}

describe.each([
  ['tinyproxy', 'http'],
  ['microsocks', 'socks5'],
] as const)('through %s', (_, type) => {
  test.each(['TLS', 'plain HTTP'])(
    'the model, Telegram and Feishu are reached over %s',
    async (transport) => {
      const tls = transport === 'TLS' ? await createServerIdentity(['127.0.0.1']) : undefined;
      const [proxy, model, telegram, feishu] = await Promise.all([
        startProxy(type),
        startModel(
          ({ userText, results }) =>
            results[0]
              ? { text: `${userText} ${results[0]}` }
              : { calls: [{ name: 'cron_list', input: {} }] },
          { tls },
        ),
        startTelegram({ tls }),
        startFeishu({ tls }),
      ]);
      await startChannelBoard({
        trustedCa: tls?.cert,
        values: {
          ...proxy.values,
          ...telegramValues(telegram),
          ...feishuValues(feishu),
          'llm.baseUrl': model.url,
        },
      });

      telegram.receive(OWNER, '你好');
      feishu.receive(FEISHU_OWNER, '😀');
      await expect.poll(() => telegram.texts(OWNER)).toEqual(['你好 No cron jobs scheduled.']);
      await expect.poll(() => feishu.texts(FEISHU_OWNER)).toEqual(['😀 No cron jobs scheduled.']);
      for (const { url } of [model, telegram, feishu])
        await expect.poll(proxy.log).toContain(new URL(url).host);

      // The long poll and the WebSocket end with the proxy, so they ran through it.
      const connected = () => [telegram.isPolled(), feishu.isConnected()];
      await expect.poll(connected).toEqual([true, true]);
      proxy.stop();
      await expect.poll(connected).toEqual([false, false]);
    },
  );

  test('a server that cannot be reached is a failure that names the proxy', async () => {
    const proxy = await startProxy(type);
    const values = {
      ...proxy.values,
      'gateway.open': 'true',
      'llm.baseUrl': `http://127.0.0.1:${await freePort()}`,
    };
    const { board } = await startChannelBoard({ values });
    const client = await openGateway(board);
    client.say('hi');
    await expect
      .poll(() => board.advance(2000).then(client.replies))
      .toEqual([expect.stringContaining('proxy')]);
  });
});
