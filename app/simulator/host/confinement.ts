import { lookup } from 'node:dns/promises';
import { BlockList, isIP, isIPv6 } from 'node:net';
import type { NetworkStage } from '../../../firmware/core/host.ts';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

export class StagedError extends Error {
  readonly stage: NetworkStage;

  constructor(stage: NetworkStage, message: string) {
    super(message);
    this.stage = stage;
  }
}

function isLocal(host: string): boolean {
  return host === 'localhost' || LOOPBACK.check(host, isIPv6(host) ? 'ipv6' : 'ipv4');
}

function refusal(host: string): StagedError {
  const message = 'a virtual board reaches only this computer, unless it is started with --online';
  return new StagedError(isIP(host) ? 'connect' : 'dns', message);
}

/** The IPv4 address to dial. A confined board does not even look up an outside name, as that sends a query. */
export async function resolveHost(host: string, online: boolean): Promise<string> {
  if (!online && !isLocal(host)) throw refusal(host);
  const { address } = await lookup(host, 4).catch(() => {
    throw new StagedError('dns', 'the name was not found');
  });
  if (!online && !isLocal(address)) throw refusal(address);
  return address;
}

/** A proxy on this computer would carry a confined board anywhere. Names under `.test` exist on no public network. */
export function checkTunnelTarget(host: string, online: boolean): void {
  if (!online && !isLocal(host) && !host.endsWith('.test')) throw refusal(host);
}
