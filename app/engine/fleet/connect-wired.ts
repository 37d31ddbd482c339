import { toErrorData } from '../../api/errors.ts';
import type { Link } from '../drivers/link.ts';
import { openUsbLink } from '../drivers/managed/usb-link.ts';
import { identifyFirmware } from '../drivers/serial/identify.ts';
import type { FoundPort, Ports } from '../drivers/serial/ports.ts';
import { StockConsoleLink } from '../drivers/stock/console-link.ts';
import { type Failure, faultOf, UNREACHABLE } from './link-keeper.ts';
import type { BoardRecord } from './queries.ts';

/** Links to whichever firmware is on a port. Stock does not tell its id, and is given `stockId`. */
export async function openWiredLink(
  ports: Ports,
  port: FoundPort,
  stockId: string,
  waitMs?: number,
): Promise<Link> {
  const attachment = await ports.attach(port);
  try {
    const { kind, commands } = await identifyFirmware(attachment.console, waitMs);
    return await (kind === 'stock'
      ? StockConsoleLink.open(stockId, attachment, commands)
      : openUsbLink(attachment));
  } catch (error) {
    attachment.leave();
    throw error;
  }
}

export function kindOf(link: Link): 'managed' | 'stock' {
  return link instanceof StockConsoleLink ? 'stock' : 'managed';
}

/** Links to an adopted board by the port that it was picked on, if that very device is plugged in. */
export async function connectWired(record: BoardRecord, ports: Ports): Promise<Link | Failure> {
  try {
    const port = record.port && (await ports.locate(record.port));
    if (!port) return UNREACHABLE;
    const link = await openWiredLink(ports, port, record.id);
    if (kindOf(link) === record.kind && link.status.id === record.id) return link;
    link.close();
    const message = `${port.path} now has another board or other firmware. Adopt the port again.`;
    return { status: 'offline', problem: { code: 'port', message } };
  } catch (error) {
    const { code, message } = toErrorData(error);
    if (code === 'offline' || code === 'not-found') return UNREACHABLE;
    const status = code === 'no-console' || code === 'timeout' ? 'not-responding' : 'offline';
    return faultOf(error) ?? { status, problem: { code: 'port', message } };
  }
}
