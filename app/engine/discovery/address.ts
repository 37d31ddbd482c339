import { MANAGEMENT_PORT } from '../../../firmware/protocol/constants.ts';
import { FleetError } from '../../api/errors.ts';

/** Turns `HOST[:PORT]`, as typed or pasted from an address bar, into `HOST:PORT`. */
export function parseAddress(typed: string, usualPort = MANAGEMENT_PORT): string {
  const bare = typed
    .normalize('NFKC')
    .trim()
    .replace(/^(https?|wss?):\/\//i, '');
  const [, host = '', port = usualPort] = /^(\[[^\]]+\]|[^\s:/@?#\\]+)(?::(\d+))?\/?$/.exec(bare) ?? [];
  // The URL parser would read 192.168.1.010 as octal and 192.168.1 as 192.168.0.1, and so dial another machine.
  const numeric = /^[\d.]+$/.test(host);
  const decimal = numeric ? host.replace(/\b0+(?=\d)/g, '') : host;
  const hostname = URL.parse(`wss://${decimal}`)?.hostname;
  if (!hostname || (numeric && hostname !== decimal) || Number(port) < 1 || Number(port) > 65535) {
    throw new FleetError(
      'usage',
      `"${typed}" is not an address. Give HOST or HOST:PORT, such as 192.168.1.40.`,
    );
  }
  return `${hostname}:${Number(port)}`;
}

export function splitAddress(address: string): { host: string; port: number } {
  const colon = address.lastIndexOf(':');
  return { host: address.slice(0, colon).replace(/^\[|\]$/g, ''), port: Number(address.slice(colon + 1)) };
}
