import type { AccessPoint } from '../../firmware/core/host.ts';
import type { StorageState } from '../../firmware/protocol/records.ts';
import type { SettingSeed } from './hardware/settings-store.ts';
import type { StockVersion } from './stock/image.ts';
import type { ChipName } from './loader/registers.ts';

type JoinOutcome = 'connected' | 'wrong-password' | 'not-found';

/** In a fleet, these hold for every board. */
export interface BoardOptions {
  /** Runs the built-in firmware on Node itself, which suits fleets of hundreds. */
  light?: boolean;
  /** Holds the pairing window open. */
  pairable?: boolean;
  /** The path of a flash dump, gzipped or not, whose files and settings a new board starts with; with `stock`, its firmware too. */
  from?: string;
  /** A folder that keeps the boards between runs. */
  dir?: string;
  paced?: boolean;
  /** With `paced`, Wi-Fi at the weak link's rate. */
  weakLink?: boolean;
  /** Lets the board reach beyond loopback. */
  online?: boolean;
  /** Where the board listens and is advertised, in place of 127.0.0.1. */
  interfaceAddress?: string;
  /** Advertises by mDNS. A fleet does so by default, and a single board does not. */
  mdns?: boolean;
  /** Of a new board's image. */
  version?: string;
  /** A new board runs the stand-in for this version of stock MimiClaw. */
  stock?: StockVersion;
  /** Compiled into a new stock board's image, by `namespace/key`. */
  buildSettings?: Record<string, string>;
  /** A stock board logs in the middle of each echo and each tool's output. */
  stockChatter?: boolean;
  /** A new board's flash is erased. */
  blank?: boolean;
  /** What its loader says it is. */
  chip?: ChipName;
  flashMegabytes?: 4 | 8 | 16;
  /** A script to run in place of the built-in firmware. */
  bundle?: string;
  /** Of a new board. */
  files?: Record<string, string | Uint8Array>;
  /** Of a new board. */
  settings?: SettingSeed[];
  storage?: StorageState;
  /** The time at the start, in epoch milliseconds. `unset` is a board that no time server answers. */
  clock?: number | 'unset';
  /** A certificate authority, in PEM, to trust beside the usual ones. */
  trustedCa?: string;
  /** Decides each attempt to join a network. With it, the board has no network until its firmware joins one. */
  joinWifi?: (ssid: string, password: string) => JoinOutcome;
  /** What a scan finds, in place of one network with a password. */
  accessPoints?: AccessPoint[];
  /** Opens a new connection for each HTTP request, as stock firmware does. */
  connectionPerRequest?: boolean;
}
