import { EventEmitter, once } from 'node:events';
import { connect } from 'node:net';
import { FleetError, toErrorData } from '../../../api/errors.ts';
import { splitAddress } from '../../discovery/address.ts';
import { unplugged } from './port-errors.ts';
import type { Port, PortEvents } from './port.ts';

export const SOCKET_SCHEME = 'socket://';
const CONNECT_TIMEOUT_MS = 5000;

/** A serial port offered over TCP, as esptool knows it: bytes alone, with no signals and no baud rate. */
export async function openSocketPort(path: string): Promise<Port> {
  const events = new EventEmitter<PortEvents>();
  const socket = connect({ ...splitAddress(path.slice(SOCKET_SCHEME.length)), noDelay: true });
  const ended = new Promise((resolve) => socket.on('close', resolve)).then(() => void events.emit('close'));
  socket.on('error', () => socket.destroy()).on('data', (bytes: Buffer) => events.emit('data', bytes));
  await once(socket, 'connect', { signal: AbortSignal.timeout(CONNECT_TIMEOUT_MS) }).catch(
    (error: unknown) => {
      socket.destroy();
      throw new FleetError('offline', `Nothing answers at ${path} (${toErrorData(error).message}).`);
    },
  );
  const requireOpen = (): Promise<void> =>
    socket.destroyed ? Promise.reject(unplugged(path)) : Promise.resolve();
  return {
    path,
    usb: null,
    hasSignals: false,
    events,
    get closed() {
      return socket.destroyed;
    },
    write: (bytes) =>
      new Promise((resolve, reject) => {
        socket.write(bytes, (error) => (error ? reject(unplugged(path)) : resolve()));
      }),
    setSignals: requireOpen,
    setBaudRate: requireOpen,
    close: () => {
      socket.destroy();
      return ended;
    },
  };
}
