import { EventEmitter } from 'node:events';
import PQueue from 'p-queue';
import { toErrorData } from '../../../api/errors.ts';
import { openFailure, unplugged } from './port-errors.ts';
import { CONSOLE_BAUD_RATE, type ListedPort, type Port, type PortEvents, type Signals } from './port.ts';

/** What is used of serialport's native layer, whose own types do not resolve under Node's module rules. */
export interface Binding {
  list(): Promise<{ path: string; vendorId?: string; productId?: string; serialNumber?: string }[]>;
  open(options: { path: string; baudRate: number; hupcl: boolean }): Promise<Device>;
}

interface Device {
  read(buffer: Buffer, offset: number, length: number): Promise<{ bytesRead: number }>;
  write(bytes: Buffer): Promise<void>;
  set(signals: Signals & { brk: boolean; cts: boolean; dsr: boolean }): Promise<void>;
  get(): Promise<unknown>;
  update(options: { baudRate: number }): Promise<void>;
  close(): Promise<void>;
}

const READ_BYTES = 64 * 1024;
/** When a device vanishes in mid-stream, a read can spin without ever failing. */
const WATCHDOG_MS = 1000;

export async function openDevicePort(
  binding: Binding,
  { path, usb }: ListedPort,
  platform = process.platform,
): Promise<Port> {
  // With hupcl off, Windows opens with both signals clear, and no system touches them on closing.
  const device = await binding
    .open({ path, baudRate: CONSOLE_BAUD_RATE, hupcl: false })
    .catch((error: unknown) => {
      throw openFailure(path, error, platform);
    });
  const hasSignals = platform === 'win32' || (await releaseSignals(device));
  const events = new EventEmitter<PortEvents>();
  let closing: Promise<void> | undefined;
  // The binding takes one write at a time.
  const writes = new PQueue({ concurrency: 1 });

  const close = (): Promise<void> => {
    clearInterval(watchdog);
    return (closing ??= device
      .close()
      .catch(() => undefined)
      .then(() => void events.emit('close')));
  };
  const orUnplugged = (work: Promise<void>): Promise<void> =>
    work.catch(async () => {
      await close();
      throw unplugged(path);
    });
  const watchdog = setInterval(() => {
    device.get().catch((error: unknown) => (lacksSignals(error) ? undefined : close()));
  }, WATCHDOG_MS).unref();
  const read = async (): Promise<void> => {
    const buffer = Buffer.allocUnsafe(READ_BYTES);
    while (!closing) {
      const { bytesRead } = await device.read(buffer, 0, buffer.length);
      events.emit('data', Buffer.from(buffer.subarray(0, bytesRead)));
    }
  };
  read().catch(close);

  return {
    path,
    usb,
    hasSignals,
    events,
    get closed() {
      return closing !== undefined;
    },
    write: (bytes) => writes.add(() => orUnplugged(device.write(Buffer.from(bytes)))),
    setSignals: (signals) => (hasSignals ? orUnplugged(setSignals(device, signals)) : Promise.resolve()),
    setBaudRate: (baudRate) => orUnplugged(device.update({ baudRate })),
    close,
  };
}

/** Unix opens with both signals asserted. RTS goes first, since RTS alone resets the chip. */
async function releaseSignals(device: Device): Promise<boolean> {
  try {
    await setSignals(device, { dtr: true, rts: false });
    await setSignals(device, { dtr: false, rts: false });
    return true;
  } catch {
    return false;
  }
}

function setSignals(device: Device, signals: Signals): Promise<void> {
  return device.set({ brk: false, cts: false, dsr: false, ...signals });
}

/** As a pty does, and a USB device that reports no line state. */
function lacksSignals(error: unknown): boolean {
  return /inappropriate ioctl|not supported|invalid argument/i.test(toErrorData(error).message);
}
