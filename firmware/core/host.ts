import type { ServiceText } from '../protocol/constants.ts';
import type { Utf8 } from '../protocol/frames.ts';
import type {
  CrashReport,
  HeapFigures,
  LogLevel,
  LogLine,
  PinMode,
  ResetReason,
  Rollback,
  StorageState,
  StorageUsage,
} from '../protocol/records.ts';

/**
 * All that the script may ask of the machine under it.
 *
 * Every call is synchronous, and slow work reports back through a `HostEvent`, never from within the call.
 * Arguments and results are bytes or JSON values, never bytes inside JSON, so that one small bridge serves
 * each host. A failed call throws a `HostError`.
 */
export interface Host {
  system: {
    boot(): BootReport;
    uptimeMs(): number;
    heap(): HeapFigures;
    random(length: number): Uint8Array;
    /** A planned reboot, once the present event is handled and queued output has left. Outputs keep their levels. */
    restart(): void;
    /**
     * Like `restart`, but outputs drop, and the NVS, SPIFFS and core dump partitions are erased whole, the
     * certificate with them. Removing a key or a file only marks it, and leaves its bytes in flash.
     */
    wipe(): void;
  };
  clock: {
    /** Epoch milliseconds, or 0 until SNTP or `set` has given the time. */
    now(): number;
    set(epochMs: number): void;
  };
  timer: {
    /** Asks for one `timer` event after this long, in place of any earlier request. */
    wakeAfter(ms: number): void;
  };
  /** Bad UTF-8 and lone surrogates become U+FFFD, and a byte-order mark is kept. */
  utf8: Utf8;
  codec: {
    toBase64(bytes: Uint8Array): string;
    fromBase64(text: string): Uint8Array;
    /** Raw DEFLATE, which must give exactly `length` bytes. */
    inflate(bytes: Uint8Array, length: number): Uint8Array;
    sha256(bytes: Uint8Array): string;
  };
  /** A ring that also holds the SDK's own lines. Each line is printed on the console too. */
  log: {
    write(level: LogLevel, tag: string, text: string): void;
    read(afterSeq: number, limit: number): LogLine[];
  };
  /** SPIFFS: flat names with no leading slash. Listing, or missing a file, scans the whole partition. */
  files: {
    list(): { path: string; size: number }[];
    /** Gives fewer than `length` bytes at the end of the file. */
    read(path: string, offset: number, length: number): Uint8Array;
    /** Creates the file if need be. A power cut or `full` can leave any part of the bytes written. */
    append(path: string, bytes: Uint8Array): void;
    /** Throws `exists` if the target does: SPIFFS has no atomic replace. */
    rename(from: string, to: string): void;
    remove(path: string): void;
    /** Of the file's first `length` bytes. */
    sha256(path: string, length: number): string;
    usage(): StorageUsage;
  };
  /** NVS: names of up to 15 characters, strings of up to 3999 bytes. Each write is atomic. Integers are decimal text. */
  settings: {
    get(namespace: string, key: string, type: SettingType): string | null;
    set(namespace: string, key: string, type: SettingType, value: string): void;
    /** Harmless if the key is absent. */
    erase(namespace: string, key: string): void;
  };
  /** The host too refuses the USB, flash and PSRAM pins. */
  gpio: {
    /** Never changes the pin's direction, pull or level. */
    read(pin: number): { mode: PinMode; level: 0 | 1 };
    drive(pin: number, level: 0 | 1): void;
    /** Makes the pin an input. GPIO 0, the BOOT button's, is always pulled up. */
    release(pin: number, pull: 'none' | 'up' | 'down'): void;
    /** Lights a WS2812 or a plain LED on the pin. Off leaves the pin undriven. */
    light(pin: number, on: boolean): void;
  };
  /** The two app partitions. Only the spare one is written, and not during a trial (`busy`). */
  slots: {
    read(slot: 'running' | 'spare', offset: number, length: number): Uint8Array;
    /** Stops the bootloader from choosing the spare slot, and forgets the last rollback. */
    prepare(): void;
    /** Whole 4 KB blocks, erased 64 KB at a time where the range allows. */
    erase(offset: number, length: number): void;
    write(offset: number, bytes: Uint8Array): void;
    /** Checks the spare slot's image as the bootloader would, and gives its appended digest. */
    verify(): string;
    /** The next boot runs the spare slot on trial. */
    activate(): void;
    /** Ends the trial and keeps the running image. */
    confirm(): void;
  };
  /** Connections are kept alive and reused. Redirects are not followed. */
  http: {
    /** Gives the request's id. It ends in one `http-end` or `http-error`, unless aborted. */
    request(request: HttpRequest, body: Uint8Array): number;
    /** No further event follows. Harmless after the end. */
    abort(request: number): void;
  };
  /** WebSockets, accepted and dialled, under one set of ids that are never reused. */
  sockets: {
    /** Serves from now on, whenever there is a network. `management` is TLS, with the board's own certificate. */
    listen(server: ServerName): void;
    /** Works without a network. The hash is of the certificate's DER, and null while the key is being made. */
    management(): { port: number; certificateSha256: string | null };
    /** Ends in `socket-open` or `socket-close`. */
    connect(url: string, proxy: Proxy | null): number;
    /** A string is a text frame. Harmless on a closed socket. A peer that stops reading is disconnected. */
    send(socket: number, frame: string | Uint8Array): void;
    /** Sends what is queued first. No further event follows. */
    close(socket: number, code: number, reason: string): void;
  };
  console: {
    /** Raw bytes, kept whole between log lines. Dropped when no computer is reading. */
    write(bytes: Uint8Array): void;
  };
  network: {
    status(): { connected: boolean; address: string; rssi: number };
    /**
     * Keeps trying this network, with back-off, until told another. Each failed attempt gives `network-down`
     * and each success `network-up`. The host stores no credentials.
     */
    join(ssid: string, password: string): void;
    /** Ends in `network-scan`. */
    scan(): void;
    /** Publishes or updates the mDNS service, whenever there is a network. */
    advertise(text: ServiceText): void;
  };
}

export interface BootReport {
  id: string;
  virtual: boolean;
  version: string;
  imageSha256: string;
  /** The host rolls back unless `slots.confirm` comes within `TRIAL_MS`, and at any crash or reset before. */
  onTrial: boolean;
  rollback: Rollback | null;
  resetReason: ResetReason;
  crash: CrashReport | null;
  /** Unless `ready`, file calls throw `io` and the partition is left untouched. */
  storage: StorageState;
  /** Only a virtual board started as pairable says true. */
  pairingHeldOpen: boolean;
}

export type SettingType = 'string' | 'u16' | 'i64';
export type ServerName = 'management' | 'gateway';

export interface Proxy {
  type: 'http' | 'socks5';
  host: string;
  port: number;
}

export interface HttpRequest {
  method: 'GET' | 'POST';
  url: string;
  headers: Record<string, string>;
  /** Always used as a tunnel, also for plain HTTP. */
  proxy: Proxy | null;
  /** The longest silence, before the response and within it. */
  timeoutMs: number;
}

export type NetworkStage = 'dns' | 'connect' | 'proxy' | 'tls' | 'response' | 'timeout';

export interface AccessPoint {
  ssid: string;
  rssi: number;
  channel: number;
  /** ESP-IDF's `wifi_auth_mode_t`. */
  auth: number;
}

/** Events marked "with bytes" pass them as the handler's second argument. */
export type HostEvent =
  | { type: 'timer' }
  /** BOOT was pressed. */
  | { type: 'button' }
  /** The ring has lines that did not come from `log.write`. */
  | { type: 'log' }
  /** With bytes, cut anywhere. */
  | { type: 'console' }
  /** Header names are in lower case. */
  | { type: 'http-response'; request: number; status: number; headers: Record<string, string> }
  /** With bytes, cut anywhere. */
  | { type: 'http-data'; request: number }
  | { type: 'http-end'; request: number }
  | { type: 'http-error'; request: number; stage: NetworkStage; message: string }
  /** `target` is the path with its query; a header that is absent, and all three on a dialled socket, are empty. */
  | {
      type: 'socket-open';
      socket: number;
      server: ServerName | null;
      target: string;
      authorization: string;
      origin: string;
    }
  /** With bytes: one whole message of up to `MAX_MESSAGE_BYTES`. The host answers pings. */
  | { type: 'socket-message'; socket: number; binary: boolean }
  | { type: 'socket-close'; socket: number; reason: string }
  | { type: 'network-up' }
  | { type: 'network-down'; reason: 'wrong-password' | 'not-found' | 'lost' }
  | { type: 'network-scan'; accessPoints: AccessPoint[] };

export type HostErrorCode = 'not-found' | 'exists' | 'full' | 'invalid' | 'busy' | 'io';

export interface HostError extends Error {
  code: HostErrorCode;
}

/**
 * The host runs pending promise jobs after each event. An exception that escapes is a crash. A rejection that
 * has no handler by then is only logged, with its stack: it ends one task, and a crash would drop every output.
 */
export type HostEventHandler = (event: HostEvent, bytes?: Uint8Array) => void;

/** What a bundle defines as the global `firmware`. */
export interface Firmware {
  start(host: Host): HostEventHandler;
  /** Used after three crashes in a row. If this crashes too, the host boots the other slot. */
  startManagementOnly(host: Host): HostEventHandler;
}
