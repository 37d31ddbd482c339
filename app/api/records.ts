/** What the engine tells its clients. Times are epoch milliseconds on this computer's clock. */

export interface AppInfo {
  version: string;
  dataFolder: string;
  /** Where the key to the stored credentials lives. `unused` until the first pairing. */
  secretStore: 'keychain' | 'file' | 'unused';
  /** This engine holds the demo fleet, whose model is scripted and whose data is thrown away. */
  demo: boolean;
}

interface NetworkInterface {
  name: string;
  address: string;
  enabled: boolean;
  /** Why discovery cannot run on it. */
  problem: string | null;
}

export interface DiscoverySettings {
  interfaces: NetworkInterface[];
  /** `--interface`, or the demo, has fixed the list. */
  confined: boolean;
}

/**
 * `online`: a live link whose script answers. `not-responding`: the board accepts connections, but cannot be
 * used; `problem` says why. `unpaired`: it answers, and this computer holds no pairing that it accepts.
 */
export type BoardStatus = 'online' | 'not-responding' | 'offline' | 'unpaired';
export type BoardKind = 'managed' | 'stock' | 'blank';
export type Capability =
  | 'chat'
  /** The app can have more conversations than its main one. */
  | 'chat-several'
  | 'heap'
  /** Beside what is free, the lowest figures and the largest blocks. */
  | 'heap-detail'
  | 'logs'
  | 'gpio'
  /** Pins are read without being changed. Otherwise a list has only what was set from here. */
  | 'gpio-levels'
  /** Labels, pulls, levels at boot, toggles and pulses. */
  | 'gpio-setup'
  | 'files'
  | 'settings'
  | 'update'
  | 'inbox'
  /** Wi-Fi scan, doctor, pairings, blink and reset. */
  | 'setup';

/** `skipped`: it had the image already. `halted`: it was left untouched. `queued`: it is offline, or held for the hours. */
export type UpdateResult = 'updated' | 'skipped' | 'rolled-back' | 'failed' | 'halted' | 'queued';
export type UpdatePhase =
  'waiting' | 'comparing' | 'sending' | 'verifying' | 'rebooting' | 'watching' | 'confirming' | 'reverting';

export interface UpdateProgress {
  version: string;
  phase: UpdatePhase;
  /** Of the bytes that have to be written. */
  doneBytes: number;
  totalBytes: number;
}

export interface UpdateRecord {
  at: number;
  fromVersion: string | null;
  toVersion: string;
  result: UpdateResult;
  reason: string | null;
  sentBytes: number;
}

export interface Board {
  id: string;
  name: string;
  /** Sorted, and in lower case. */
  tags: string[];
  status: BoardStatus;
  kind: BoardKind;
  /** It is part of the fleet, and not merely seen on the network. */
  adopted: boolean;
  virtual: boolean;
  version: string | null;
  imageSha256: string | null;
  /** `HOST:PORT`, where it was last reached. */
  address: string | null;
  /** The USB port that it was adopted on, by its last name. */
  port: string | null;
  /** It is linked over that port now. */
  onUsb: boolean;
  /** When a board that is not online was last heard. */
  lastSeen: number | null;
  /** When an online board started, if it tells. */
  bootedAt: number | null;
  /** What it can do right now. Stored data can always be read. */
  capabilities: Capability[];
  problem: { code: BoardProblem; message: string } | null;
  notices: BoardNotice[];
  inboxSize: number;
  update: UpdateProgress | null;
}

/** What the owner of a working board should know. */
export interface BoardNotice {
  code: 'open-portal' | 'retiring-model' | 'partial-files';
  message: string;
}

export type BoardProblem =
  | 'port'
  | 'certificate-changed'
  | 'pairing-revoked'
  | 'keychain'
  | 'no-answer'
  /** It broke the protocol, or went past a limit. */
  | 'faulty'
  /** Its files wait for a sync that the user asks for. */
  | 'sync-paused'
  | 'safe-mode'
  | 'storage'
  | 'on-trial';

export interface Pin {
  pin: number;
  mode: 'unset' | 'input' | 'output';
  level: 0 | 1 | null;
  blocked: 'usb' | 'flash' | 'psram' | 'not-allowed' | null;
  label?: string | undefined;
  /** Applies while the pin is not an output. */
  pull?: 'up' | 'down' | undefined;
  /** What it is driven to after a power cut or a crash. */
  atBoot?: 0 | 1 | undefined;
  /** The last time since the board started that it was driven or released. */
  changed?: { by: string; at: number };
  pulsing?: boolean | undefined;
}

export interface Setting {
  key: string;
  /** A secret shows as `********`, or empty when unset. */
  value: string;
  secret: boolean;
  isDefault: boolean;
  choices?: string[];
  /** Changes whenever the value does. Stock firmware gives none. */
  revision?: string;
}

export interface FirmwareImage {
  /** The digest appended to the image, which a board running it reports as `imageSha256`. */
  sha256: string;
  version: string;
  chip: string;
  size: number;
  virtualOnly: boolean;
  /** It came in a build folder, so a blank board can be flashed with it. */
  hasBootloader: boolean;
  addedAt: number;
}

export interface Inspection {
  kind: 'app' | 'flash' | 'partition-table' | 'spiffs' | 'nvs' | 'otadata' | 'blank' | 'unknown';
  valid: boolean;
  /** What is damaged, if anything. */
  problems: string[];
  chip: string | null;
  project: string | null;
  version: string | null;
  /** Why it cannot be sent over the air, or null if it can. */
  updateRefusal: string | null;
  files: { path: string; size: number; sha256: string }[];
  partitions: { name: string; offset: number; size: number }[];
  /** `namespace/key` of each NVS entry. Values may be secrets, and are never given. */
  settingKeys: string[];
}
