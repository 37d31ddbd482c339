import { FleetError, toErrorData } from '../../../api/errors.ts';
import { type Binding, openDevicePort } from './device-port.ts';
import type { PortSystem } from './port.ts';
import { openSocketPort, SOCKET_SCHEME } from './socket-port.ts';

/** Loaded on first use, as most commands touch no port. */
async function loadBinding(): Promise<Binding> {
  return (await import('serialport')).SerialPort.binding as Binding;
}

export const COMPUTER_PORTS: PortSystem = {
  async list() {
    const found = await (await loadBinding()).list().catch((error: unknown) => {
      const { message } = toErrorData(error);
      const cause = message.includes('udevadm') ? 'udevadm is missing; install the udev package' : message;
      throw new FleetError(
        'unsupported',
        `USB ports cannot be listed (${cause}). A port can still be given by its path.`,
      );
    });
    return found.map(({ path, vendorId, productId, serialNumber = null }) => ({
      path,
      usb:
        vendorId && productId
          ? { vendorId: parseInt(vendorId, 16), productId: parseInt(productId, 16), serialNumber }
          : null,
    }));
  },
  async open(port) {
    return port.path.startsWith(SOCKET_SCHEME)
      ? openSocketPort(port.path)
      : openDevicePort(await loadBinding(), port);
  },
};
