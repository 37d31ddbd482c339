import PQueue from 'p-queue';
import { GATEWAY_PORT, MANAGEMENT_PORT } from '../../../firmware/protocol/constants.ts';
import type { Feature, Services } from '../feature.ts';
import { findManaged, untilProbed } from '../fleet/adoption.ts';
import type { Member } from '../fleet/member.ts';
import { acceptsConnections } from '../fleet/stranger-probe.ts';
import { parseRange } from './address-range.ts';

/** Two sockets each, which stays under the 256 that macOS allows a process. */
const HOSTS_AT_ONCE = 96;
/** A board that saves power takes a few beacons to answer. */
const CONNECT_TIMEOUT_MS = 1500;

/** Looks for boards in a range that the user has typed. Stock gets a TCP connection and nothing over it. */
export function startScan({ fleet }: Services): Feature<'discovery.scan'> {
  const look = async (management: string, gateway: string): Promise<Member | undefined> => {
    const [mayBeManaged, hasGateway] = await Promise.all(
      [management, gateway].map((address) => acceptsConnections(address, CONNECT_TIMEOUT_MS)),
    );
    if (mayBeManaged) return findManaged(fleet, management).catch(() => undefined);
    return hasGateway ? fleet.sightedStock(gateway) : undefined;
  };
  return {
    handlers: {
      'discovery.scan': async (
        { range, managementPort = MANAGEMENT_PORT, gatewayPort = GATEWAY_PORT },
        client,
      ) => {
        const hosts = parseRange(range);
        const wanted = (): boolean => !client.left.aborted && !fleet.stopping.aborted;
        const found = await new PQueue({ concurrency: HOSTS_AT_ONCE }).addAll(
          hosts.map(
            (host) => async () =>
              wanted() ? look(`${host}:${managementPort}`, `${host}:${gatewayPort}`) : undefined,
          ),
        );
        const members = [...new Set(found.filter((member) => member !== undefined))];
        return Promise.all(members.map((member) => untilProbed(fleet, member)));
      },
    },
  };
}
