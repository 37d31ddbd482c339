import type { EventEmitter } from 'node:events';

export const CONSOLE_BAUD_RATE = 115_200;

export interface UsbIds {
  vendorId: number;
  productId: number;
  /** On an ESP32-S3's own USB socket this is its MAC. A bridge chip has its own, or none. */
  serialNumber: string | null;
}

/** True is asserted. RTS without DTR holds the chip in reset. */
export interface Signals {
  dtr: boolean;
  rts: boolean;
}

export interface PortEvents {
  data: [bytes: Buffer];
  /** Once, whichever end closed it. */
  close: [];
}

/** An open serial port, real or `socket://`. Once it has closed, calls reject with `offline`. */
export interface Port {
  readonly path: string;
  /** Null for a socket, a pty or an on-board UART. */
  readonly usb: UsbIds | null;
  /** False for a socket or a pty, where `setSignals` does nothing. */
  readonly hasSignals: boolean;
  readonly closed: boolean;
  /** Bytes that arrive while nobody listens are lost. */
  readonly events: EventEmitter<PortEvents>;
  write(bytes: Uint8Array | string): Promise<void>;
  setSignals(signals: Signals): Promise<void>;
  setBaudRate(baudRate: number): Promise<void>;
  /** Resolves once the system has let go of the port. Never rejects. */
  close(): Promise<void>;
}

export interface ListedPort {
  path: string;
  usb: UsbIds | null;
}

/** The computer's ports. Listing opens none, and opening resets no board. */
export interface PortSystem {
  list(): Promise<ListedPort[]>;
  open(port: ListedPort): Promise<Port>;
}
