import type { SecureContext } from 'node:tls';
import type { ServerName } from '../../../firmware/core/host.ts';
import type { ServiceText } from '../../../firmware/protocol/constants.ts';
import { LoaderFaults } from '../loader/faults.ts';
import { FlashChip } from '../loader/flash-chip.ts';
import type { BoardOptions } from '../options.ts';
import { PACE } from '../pace.ts';
import { BoardTime } from './board-time.ts';
import { Bootloader } from './bootloader.ts';
import { certificateSha256, loadSecureContext } from './certificate.ts';
import { FileStore } from './file-store.ts';
import { type Air, Link } from './link.ts';
import { Listener } from './listener.ts';
import { Pins } from './pins.ts';
import { SettingsStore } from './settings-store.ts';
import type { Shelves } from './shelf.ts';
import type { FactoryImage } from './slot.ts';
import { TcpStack } from './tcp-stack.ts';
import { UsbPort } from './usb-port.ts';

/** What a board holds while it is off. */
export interface StoredBoard {
  id: string;
  factory: FactoryImage;
  shelves: Shelves;
}

export interface Counters {
  boots: number;
  crashes: number;
  unhandledRejections: number;
  /** Those that the board began, as a client. */
  tlsHandshakes: number;
  /** Of files and slots, hashing included. */
  flashBytesRead: number;
  flashWrites: number;
}

/** The parts of a board that outlast a reboot. */
export interface Hardware {
  id: string;
  options: BoardOptions;
  address: string;
  time: BoardTime;
  files: FileStore;
  settings: SettingsStore;
  bootloader: Bootloader;
  flash: FlashChip;
  loaderFaults: LoaderFaults;
  pins: Pins;
  link: Link;
  tcp: TcpStack;
  servers: Record<ServerName, Listener>;
  usb: UsbPort;
  counters: Counters;
  /** A power cut that is due when `counters.flashWrites` reaches `atWrite`. */
  plannedCut: { atWrite: number; cut: () => void } | null;
  secureContext(): Promise<SecureContext>;
  /** Null until `secureContext` has made the certificate. */
  certificateSha256(): string | null;
  /** Erases the owner's data, and the certificate. */
  wipe(): void;
  /** Null withdraws the service without a goodbye. */
  advertise(text: ServiceText | null): void;
}

export function assembleHardware(
  { id, factory, shelves }: StoredBoard,
  options: BoardOptions,
  air: Air,
  advertise: Hardware['advertise'],
): Hardware {
  const { paced = false, weakLink, clock, interfaceAddress = '127.0.0.1' } = options;
  const { rate, weakRate, oneWay } = PACE.wifi;
  const link = new Link(paced ? { rate: weakLink ? weakRate : rate, oneWay, air } : null);
  const tcp = new TcpStack(link);
  const bootloader = new Bootloader(shelves, factory);
  let secureContext: Promise<SecureContext> | undefined;
  return {
    id,
    options,
    address: interfaceAddress,
    time: new BoardTime(clock === 'unset' ? undefined : clock),
    files: new FileStore(shelves.files),
    settings: new SettingsStore(shelves.settings),
    bootloader,
    flash: new FlashChip(shelves, bootloader),
    loaderFaults: new LoaderFaults(),
    pins: new Pins(),
    link,
    tcp,
    servers: { management: new Listener(tcp), gateway: new Listener(tcp) },
    usb: new UsbPort(paced),
    counters: {
      boots: 0,
      crashes: 0,
      unhandledRejections: 0,
      tlsHandshakes: 0,
      flashBytesRead: 0,
      flashWrites: 0,
    },
    plannedCut: null,
    secureContext: () => (secureContext ??= loadSecureContext(id, shelves.state)),
    certificateSha256: () => certificateSha256(shelves.state),
    wipe() {
      this.flash.eraseData();
      secureContext = undefined;
    },
    advertise,
  };
}
