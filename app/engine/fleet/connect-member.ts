import { setTimeout as sleep } from 'node:timers/promises';
import { isPortName } from '../../api/port-name.ts';
import type { Link } from '../drivers/link.ts';
import type { Ports } from '../drivers/serial/ports.ts';
import { StockGatewayLink } from '../drivers/stock/gateway-link.ts';
import type { SecretStore } from '../secrets/secret-store.ts';
import { connectPaired } from './connect-paired.ts';
import { connectWired } from './connect-wired.ts';
import { type Failure, faultOf, UNREACHABLE } from './link-keeper.ts';
import type { BoardRecord } from './queries.ts';

/** Enough for a TLS handshake. The network is faster, and leaves the port free for other programs. */
const NETWORK_HEAD_START_MS = 2500;

export interface Means {
  secrets: SecretStore;
  ports: Ports;
}

/** Links to an adopted board at an address or on a port. */
export async function connectMember(
  record: BoardRecord,
  { secrets, ports }: Means,
  place: string,
  signal: AbortSignal,
): Promise<Link | Failure> {
  if (!isPortName(place)) {
    if (record.kind === 'managed') return connectPaired(record, secrets, place, signal);
    return StockGatewayLink.open(record.id, place, signal).catch(
      (error: unknown) => faultOf(error) ?? UNREACHABLE,
    );
  }
  if (record.kind === 'managed' && record.address) {
    await sleep(NETWORK_HEAD_START_MS, undefined, { signal }).catch(() => undefined);
  }
  return signal.aborted ? UNREACHABLE : connectWired(record, ports);
}
