import type { HttpRequest, NetworkStage } from '../../core/host.ts';
import type { Rig, Case } from '../rig.ts';
import { equal, holds, pattern, sameBytes } from '../check.ts';

async function stageOf(
  rig: Rig,
  target: string,
  options?: Partial<HttpRequest>,
): Promise<NetworkStage | undefined> {
  return (await rig.finish(rig.request(target, options))).error?.stage;
}

async function reusesConnection(rig: Rig, origin: string, options?: Partial<HttpRequest>): Promise<void> {
  const first = await rig.fetch(`${origin}/connection`, options);
  equal((await rig.fetch(`${origin}/connection`, options)).text, first.text);
}

export const httpCases: Case[] = [
  {
    name: 'a request carries its method, target and headers',
    async run(rig) {
      const { response, text } = await rig.fetch('/describe?q=a%20b', { headers: { 'X-Suite': 'yes' } });
      equal([response?.status, response?.headers['x-peer']], [200, 'Mixed Case']);
      equal(text, 'GET /describe?q=a%20b yes');
    },
  },
  {
    name: 'large and empty bodies go both ways intact',
    async run(rig) {
      for (const body of [pattern(100_000), pattern(0)]) {
        sameBytes((await rig.fetch('/echo', { method: 'POST' }, body)).body, body);
      }
    },
  },
  {
    name: 'an error status and a redirect are plain responses',
    async run(rig) {
      for (const status of [302, 401, 429, 500]) {
        const { response, text } = await rig.fetch(`/status?${status}`);
        equal([response?.status, response?.headers['retry-after'], text], [status, '7', 'because']);
      }
    },
  },
  {
    name: 'a stream arrives as it is sent, beside other requests',
    async run(rig) {
      const stream = rig.request('/held');
      const { bytes } = await rig.next('http-data');
      equal(bytes, rig.host.utf8.encode('1'));
      await rig.fetch('/release');
      equal((await rig.next('http-data')).bytes, rig.host.utf8.encode('2'));
      await rig.next('http-end');
      rig.host.http.abort(stream);
    },
  },
  { name: 'a connection is kept alive', run: (rig) => reusesConnection(rig, '') },
  {
    name: 'a TLS connection is kept alive',
    needs: 'trustedHttps',
    run: (rig) => reusesConnection(rig, rig.parameters.trustedHttps ?? ''),
  },
  {
    name: 'a kept connection that the server has closed is replaced',
    async run(rig) {
      await rig.fetch('/connection');
      await rig.fetch('/close-soon');
      await rig.sleep(200);
      equal((await rig.fetch('/echo', { method: 'POST' }, pattern(3))).body, pattern(3));
    },
  },
  {
    name: 'no event follows an abort',
    async run(rig) {
      const id = rig.request('/held');
      await rig.next('http-response');
      rig.host.http.abort(id);
      rig.events.length = 0;
      await rig.fetch('/release');
      await rig.sleep(50);
      holds(!rig.events.some((event) => 'request' in event), 'the request is silent');
    },
  },
  {
    name: 'each failure names its stage',
    async run(rig) {
      const { http, closedPort, untrustedHttps } = rig.parameters;
      equal(await stageOf(rig, 'http://conformance.invalid/'), 'dns');
      equal(await stageOf(rig, http.replace(/\d+$/, String(closedPort))), 'connect');
      equal(await stageOf(rig, `${untrustedHttps}/connection`), 'tls');
      equal(await stageOf(rig, '/cut-off'), 'response');
    },
  },
  {
    name: 'silence times out, before the response and within it',
    async run(rig) {
      equal(await stageOf(rig, '/silent', { timeoutMs: 150 }), 'timeout');
      equal(await stageOf(rig, '/held', { timeoutMs: 150 }), 'timeout');
    },
  },
  {
    name: 'both kinds of proxy tunnel plain HTTP, and resolve the name',
    async run(rig) {
      equal(
        rig.parameters.proxies.map(({ type }) => type),
        ['http', 'socks5'],
      );
      for (const proxy of rig.parameters.proxies) await reusesConnection(rig, 'http://peer.test', { proxy });
    },
  },
  {
    name: 'TLS runs inside a tunnel',
    needs: 'trustedHttps',
    async run(rig) {
      for (const proxy of rig.parameters.proxies) await reusesConnection(rig, 'https://peer.test', { proxy });
    },
  },
  {
    name: 'a proxy that refuses, or is not there, is named as the stage',
    async run(rig) {
      const { proxies, closedPort } = rig.parameters;
      for (const proxy of proxies) {
        equal(await stageOf(rig, 'http://refused.test/', { proxy }), 'proxy');
        equal(await stageOf(rig, 'http://peer.test/', { proxy: { ...proxy, port: closedPort } }), 'proxy');
      }
    },
  },
];
