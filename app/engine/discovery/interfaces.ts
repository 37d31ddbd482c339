import { BlockList } from 'node:net';
import type { NetworkInterfaceInfo } from 'node:os';

export interface LocalInterface {
  name: string;
  address: string;
  cidr: string;
  loopback: boolean;
  /** A home or office network, or loopback, where virtual boards are; not a VPN or a public address. */
  isLocalNetwork: boolean;
}

const PRIVATE = subnets('10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '169.254.0.0/16');
/** Tunnels have no hardware address. */
const NO_MAC = '00:00:00:00:00:00';

export function listInterfaces(system: NodeJS.Dict<NetworkInterfaceInfo[]>): LocalInterface[] {
  return Object.entries(system).flatMap(([name, addresses = []]) =>
    addresses
      .filter(({ family }) => family === 'IPv4')
      .map(({ address, cidr, internal, mac }) => ({
        name,
        address,
        cidr: cidr ?? `${address}/32`,
        loopback: internal,
        isLocalNetwork: internal || (PRIVATE.check(address) && mac !== NO_MAC),
      })),
  );
}

export interface Reach {
  /** The system hands a multicast socket the packets of every interface, so the sender decides. */
  hears(sender: string): boolean;
  /** A reflector may pass on a board of another private subnet, but no record sends the app further. */
  mayDial(address: string): boolean;
}

export function reachOf({ cidr, loopback }: LocalInterface): Reach {
  const own = subnets(cidr);
  return {
    hears: (sender) => own.check(sender),
    mayDial: (address) => own.check(address) || (!loopback && PRIVATE.check(address)),
  };
}

function subnets(...cidrs: string[]): BlockList {
  const list = new BlockList();
  for (const cidr of cidrs) {
    const [network = '', prefix] = cidr.split('/');
    list.addSubnet(network, Number(prefix));
  }
  return list;
}
