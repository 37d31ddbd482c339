import { z } from 'zod';
import { none, port } from './fields.ts';
import type { Board } from './records.ts';

export interface UsbPort {
  path: string;
  /** Null for a device that ESP32 boards are not known to carry. */
  chip: string | null;
  /** The MAC, which only the chip's own socket tells. */
  boardId: string | null;
  /** The board that was adopted on it. */
  memberId: string | null;
  /** What a job is doing with it, such as "being flashed". */
  job: string | null;
}

export interface UsbPorts {
  ports: UsbPort[];
  /** Why they cannot be listed. */
  problem: string | null;
}

const tcpPort = z.int().min(1).max(65_535).optional();

export const USB_PARAMS = {
  /** Opens none. From then on the client is told of changes, by `usb.changed`. */
  'usb.ports': none,
  /** Adds the board on a port, and pairs it if it is managed. Harmless if repeated. */
  'usb.adopt': z.object({ port }),
  /** Runs one line on the console of a board that was adopted on a port. */
  'usb.run': z.object({ boardId: z.string(), line: z.string().max(16_384) }),
  /** The boards of both kinds in a range of addresses. None is adopted. */
  'discovery.scan': z.object({ range: z.string().max(128), managementPort: tcpPort, gatewayPort: tcpPort }),
};

export interface UsbResults {
  'usb.ports': UsbPorts;
  'usb.adopt': Board;
  'usb.run': { output: string };
  'discovery.scan': Board[];
}

export type UsbMethod = keyof UsbResults;
