import { realpath, stat } from 'node:fs/promises';
import { FleetError } from '../../../api/errors.ts';
import { isPortName } from '../../../api/port-name.ts';
import { parseAddress } from '../../discovery/address.ts';
import type { ListedPort } from './port.ts';
import { SOCKET_SCHEME } from './socket-port.ts';

/** The one name of a port, however it was typed: links are followed, and macOS's two names become one. */
export async function canonicalPath(typed: string): Promise<string> {
  const name = typed.trim();
  const [, socket] = /^socket:\/\/(.*:\d+)\/?$/i.exec(name) ?? [];
  if (socket) return SOCKET_SCHEME + parseAddress(socket);
  if (!isPortName(name) || /^socket:/i.test(name)) {
    const forms = 'a device, such as /dev/ttyACM0 or COM3, or socket://HOST:PORT';
    throw new FleetError('usage', `"${typed}" is not a port. Give ${forms}.`);
  }
  const windows = /COM\d+$/i.exec(name);
  if (windows && !name.includes('/')) return windows[0].toUpperCase();
  return (await realpath(name).catch(() => name)).replace(/^\/dev\/cu\./, '/dev/tty.');
}

/**
 * What tells a device from the next one to get its name. Without a serial number that is its device node,
 * which lasts until it is unplugged.
 */
export async function identityOf({ path, usb }: ListedPort): Promise<string> {
  if (path.startsWith(SOCKET_SCHEME)) return path;
  if (usb?.serialNumber) return `usb:${usb.vendorId}:${usb.serialNumber.toLowerCase()}`;
  const node = await stat(path).catch(() => null);
  return `node:${path}:${node?.ino}:${node?.ctimeMs}`;
}
