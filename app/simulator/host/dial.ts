import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { isIP, Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect as connectTls, createSecureContext, rootCertificates, type SecureContext } from 'node:tls';
import { SocksClient } from 'socks';
import { messageOf } from '../../../firmware/core/board/text.ts';
import type { NetworkStage, Proxy } from '../../../firmware/core/host.ts';
import type { Hardware } from '../hardware/hardware.ts';
import { PACE } from '../pace.ts';
import { checkTunnelTarget, resolveHost, StagedError } from './confinement.ts';
import { HostFailure } from './host-error.ts';
import type { ScriptLoop } from './script-loop.ts';

export const CONNECT_TIMEOUT_MS = 30_000;

/** Opens a connection to the URL's origin, with TLS if it asks for that. Fails with a `StagedError`. */
export type Dial = (url: URL, proxy: Proxy | null) => Promise<Duplex>;

export function parseUrl(text: string, protocols: string[]): URL {
  const url = URL.parse(text);
  // The URL stays out of the message, as it may hold a token.
  if (!url || !protocols.includes(url.protocol)) throw new HostFailure('invalid', 'The URL is not valid.');
  return url;
}

export function createDial(hardware: Hardware, loop: ScriptLoop, hasNetwork: () => boolean): Dial {
  const { online = false, paced, trustedCa } = hardware.options;
  const open = new Set<Duplex>();
  let secureContext: SecureContext | undefined;
  loop.onStop(() => {
    for (const stream of open) stream.destroy(new Error('the board was reset'));
  });

  function track<Stream extends Duplex>(stream: Stream): Stream {
    open.add(stream);
    return stream.on('close', () => open.delete(stream));
  }

  async function secure(socket: Duplex, host: string): Promise<Duplex> {
    hardware.counters.tlsHandshakes++;
    if (trustedCa) secureContext ??= createSecureContext({ ca: [...rootCertificates, trustedCa] });
    const tls = connectTls({ socket, host, servername: isIP(host) ? undefined : host, secureContext });
    tls.on('error', () => socket.destroy());
    await once(tls, 'secureConnect');
    if (paced) await sleep(PACE.tlsHandshake);
    if (tls.destroyed) throw new Error('the connection was closed');
    return tls;
  }

  async function dial(url: URL, proxy: Proxy | null): Promise<Duplex> {
    const host = url.hostname.replace(/^\[|\]$/g, '');
    const isSecure = url.protocol === 'https:' || url.protocol === 'wss:';
    const port = Number(url.port || (isSecure ? 443 : 80));
    if (proxy) checkTunnelTarget(host, online);

    const socket = track(new Socket({ allowHalfOpen: true }).setNoDelay());
    hardware.tcp.own(socket);
    const deadline = setTimeout(() => socket.destroy(new Error('there was no answer')), CONNECT_TIMEOUT_MS);
    let stage: NetworkStage = proxy ? 'proxy' : 'connect';
    try {
      if (!hasNetwork()) throw new Error('the board has no network');
      const address = await resolveHost(proxy?.host ?? host, online);
      await new Promise<void>((sent) => hardware.link.outbound.carry(0, sent));
      if (!loop.alive || socket.destroyed) throw new Error('there was no answer');
      await once(socket.connect(proxy?.port ?? port, address), 'connect');
      if (proxy) await TUNNELS[proxy.type](socket, host, port);
      stage = 'tls';
      // From here the wire is what a reset ends, as only it can do so without telling the peer.
      const wire = track(hardware.tcp.wire(socket));
      open.delete(socket);
      return isSecure ? await secure(wire, host) : wire;
    } catch (error) {
      socket.destroy();
      throw error instanceof StagedError && !proxy ? error : new StagedError(stage, messageOf(error));
    } finally {
      clearTimeout(deadline);
    }
  }

  return dial;
}

const TUNNELS: Record<Proxy['type'], (socket: Socket, host: string, port: number) => Promise<void>> = {
  async http(socket, host, port) {
    const path = `${host.includes(':') ? `[${host}]` : host}:${port}`;
    const tunnel = request({
      method: 'CONNECT',
      path,
      headers: { host: path },
      createConnection: () => socket,
    });
    const [{ statusCode = 0 }] = (await once(tunnel.end(), 'connect')) as [IncomingMessage];
    if (statusCode !== 200) throw new Error(`the proxy answered ${statusCode}`);
  },
  async socks5(socket, host, port) {
    await SocksClient.createConnection({
      command: 'connect',
      proxy: { type: 5, host: socket.remoteAddress, port: socket.remotePort ?? 0 },
      destination: { host, port },
      existing_socket: socket,
    });
  },
};
