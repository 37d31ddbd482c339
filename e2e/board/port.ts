import { Duplex } from 'node:stream';
import { canonicalPath } from '../../app/engine/drivers/serial/port-names.ts';
import { COMPUTER_PORTS } from '../../app/engine/drivers/serial/port-system.ts';

/** Opens a port as the app does, without resetting the board. Ending the stream closes the port. */
export async function openPort(name: string) {
  const port = await COMPUTER_PORTS.open({ path: await canonicalPath(name), usb: null });
  const stream = new Duplex({
    read() {},
    write: (bytes, _, done) => void port.write(bytes).then(() => done(), done),
    final: (done) => void port.close().then(() => done()),
  });
  port.events.on('data', (bytes) => stream.push(bytes)).on('close', () => stream.push(null));
  return stream;
}
