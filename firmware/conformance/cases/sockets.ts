import type { Proxy, ServerName } from '../../core/host.ts';
import { MAX_MESSAGE_BYTES } from '../../protocol/constants.ts';
import type { Rig, Case, Received } from '../rig.ts';
import { equal, holds, pattern, sameBytes } from '../check.ts';

/** Earlier cases' sockets may still be closing. */
async function nextOn(
  rig: Rig,
  socket: number,
): Promise<Received<'socket-open' | 'socket-message' | 'socket-close'>> {
  for (;;) {
    const event = await rig.next('socket-open', 'socket-message', 'socket-close');
    if (event.socket === socket) return event;
  }
}

async function dial(rig: Rig, origin = rig.parameters.http, proxy: Proxy | null = null): Promise<number> {
  const socket = rig.host.sockets.connect(`${origin.replace('http', 'ws')}/socket`, proxy);
  const opened = { type: 'socket-open', socket, server: null, target: '', authorization: '', origin: '' };
  equal(await nextOn(rig, socket), opened);
  return socket;
}

/** The peer echoes each frame, but for a few words that it takes as orders. */
async function exchange(rig: Rig, socket: number, frame: string | Uint8Array, answer = frame): Promise<void> {
  rig.host.sockets.send(socket, frame);
  const event = await nextOn(rig, socket);
  equal([event.type, 'binary' in event && event.binary], ['socket-message', typeof answer !== 'string']);
  sameBytes(event.bytes, typeof answer === 'string' ? rig.host.utf8.encode(answer) : answer);
}

async function converse(rig: Rig, socket: number): Promise<void> {
  await exchange(rig, socket, '你好 😀');
  await exchange(rig, socket, pattern(MAX_MESSAGE_BYTES));
  await exchange(rig, socket, 'fragments', 'one two');
  await exchange(rig, socket, 'ping', 'ponged');
}

async function isClosedAfter(rig: Rig, socket: number, order: string): Promise<void> {
  rig.host.sockets.send(socket, order);
  equal((await nextOn(rig, socket)).type, 'socket-close');
  rig.host.sockets.send(socket, 'harmless');
}

function serverCase(server: ServerName): Case {
  return {
    name: `the ${server} server passes on the handshake and frames, and closes on one too large`,
    needs: 'callsBack',
    async run(rig) {
      rig.host.sockets.listen(server);
      const request = rig.request(`/call-back?${server}`);
      const opened = await rig.next('socket-open');
      const { socket } = opened;
      const handshake = {
        target: '/path?token=a%20b',
        authorization: 'Bearer suite',
        origin: 'http://peer.test',
      };
      equal(opened, { type: 'socket-open', socket, server, ...handshake });
      await rig.finish(request);
      await converse(rig, socket);
      await isClosedAfter(rig, socket, 'too-large');
    },
  };
}

export const socketCases: Case[] = [
  {
    name: 'a dialled socket carries text, binary, fragments and pings',
    async run(rig) {
      const socket = await dial(rig);
      await converse(rig, socket);
      await isClosedAfter(rig, socket, 'close');
    },
  },
  {
    name: 'close sends what is queued, and no event follows',
    async run(rig) {
      const { sockets } = rig.host;
      const socket = await dial(rig);
      sockets.send(socket, 'last words');
      sockets.close(socket, 1000, 'done');
      equal((await rig.fetch('/farewell')).text, 'last words');
      holds(
        !rig.events.some((event) => 'socket' in event && event.socket === socket),
        'the socket is silent',
      );
      const another = await dial(rig);
      holds(another !== socket, 'an id is not used again');
      await isClosedAfter(rig, another, 'close');
    },
  },
  {
    name: 'a dial that fails ends in a close with a reason',
    async run(rig) {
      const { http, closedPort, untrustedHttps } = rig.parameters;
      for (const url of [
        http.replace(/\d+$/, String(closedPort)),
        `${http}/no-socket`,
        `${untrustedHttps}/socket`,
      ]) {
        const event = await nextOn(rig, rig.host.sockets.connect(url.replace('http', 'ws'), null));
        holds(event.type === 'socket-close' && event.reason !== '', `${url} is refused`);
      }
    },
  },
  {
    name: 'a socket is dialled through both kinds of proxy',
    async run(rig) {
      for (const proxy of rig.parameters.proxies) {
        await isClosedAfter(rig, await dial(rig, 'http://peer.test', proxy), 'close');
      }
    },
  },
  {
    name: 'a socket is dialled over TLS',
    needs: 'trustedHttps',
    async run(rig) {
      const socket = await dial(rig, rig.parameters.trustedHttps);
      await converse(rig, socket);
      await isClosedAfter(rig, socket, 'close');
    },
  },
  {
    name: 'the management server has a port and a lasting certificate',
    async run(rig) {
      const { sockets } = rig.host;
      while (sockets.management().certificateSha256 === null) await rig.sleep(50);
      const { port, certificateSha256 } = sockets.management();
      holds(port > 0 && /^[0-9a-f]{64}$/.test(certificateSha256 ?? ''), 'there is a port and a digest');
      sockets.listen('management');
      equal(sockets.management(), { port, certificateSha256 });
    },
  },
  serverCase('gateway'),
  serverCase('management'),
];
