import type {
  Appends,
  FileChanges,
  FileEntry,
  FileList,
  HeapFigures,
  HeapSample,
  Hello,
  InboxItem,
  LogLine,
  PinSetupChange,
  PinState,
  SettingEntry,
  Status,
  TurnEvent,
  TurnOutcome,
} from './records.ts';
import type { SetupMethods } from './setup.ts';

type None = Record<string, never>;

/** What a board answers. Only `hello`, `pair` and `auth` are open to a client that has not authenticated. */
interface BoardMethods extends SetupMethods {
  hello: { params: None; result: Hello };
  /** Needs the console or an open pairing window. Authenticates the connection. */
  pair: { params: { name: string }; result: { credential: string } };
  auth: { params: { credential: string }; result: Status };

  status: { params: None; result: Status };
  /** Where the board serves this protocol, as `HOST:PORT`. Null while it has no network, or no key yet. */
  endpoint: { params: None; result: { address: string | null; certificateSha256: string | null } };
  heap: { params: None; result: HeapFigures };
  /**
   * Starts notifications, beginning with the lines and samples after those given (0 for all that are held).
   * `now` is the app's clock in epoch milliseconds, which a board takes while it has no other.
   */
  subscribe: { params: { afterLog: number; afterSample: number; now: number }; result: None };
  /** Asks for a sample every `LIVE_SAMPLE_MS` on this connection. */
  'heap.live': { params: { on: boolean }; result: None };

  /** `digest` is the hash of the `listingText` that the app expects. If it is right, no file is named. */
  'files.list': { params: { digest?: string | null }; result: FileList };
  /** What has changed since a cursor was given. A `conflict` if the board no longer knows it, as after a reboot. */
  'files.changes': { params: { since: string }; result: FileChanges };
  /**
   * Answers with up to `MAX_CHUNK_BYTES` attached; fewer than `length` means the end of the file.
   * With the cursor `since`, a `conflict` if anything but an append has happened to the file after it.
   */
  'files.read': {
    params: { path: string; offset: number; length: number; since?: string | null };
    result: None;
  };
  /**
   * Takes a file in attached pieces, in order from offset 0. The last piece replaces the file, if the whole
   * has `sha256` and the present file has `baseSha256` (null: there is none; omitted: whatever is there).
   */
  'files.write': {
    params: { path: string; offset: number; size: number; sha256: string; baseSha256?: string | null };
    result: None;
  };
  /** A `conflict` unless the file has `baseSha256`. Harmless if it is gone already. */
  'files.remove': { params: { path: string; baseSha256: string }; result: None };
  /** The app has stored these versions, so the board may trim the history that they hold. */
  'files.synced': { params: { files: FileEntry[] }; result: None };

  'settings.get': { params: None; result: { settings: SettingEntry[] } };
  /**
   * All values or none are applied. An empty value restores the default. A `conflict` if a setting no longer
   * has the revision that `base` gives for it.
   */
  'settings.set': {
    params: { values: Record<string, string>; base?: Record<string, string> | null };
    result: { settings: SettingEntry[] };
  };

  'gpio.list': { params: None; result: { pins: PinState[] } };
  /** A level makes the pin an output; null releases it to an input. */
  'gpio.set': { params: { pin: number; level: 0 | 1 | null }; result: PinState };
  'gpio.toggle': { params: { pin: number }; result: PinState };
  /** Drives `level` for `ms`, and then the other level. Answers at once. */
  'gpio.pulse': { params: { pin: number; level: 0 | 1; ms: number }; result: PinState };
  'gpio.configure': { params: { pin: number } & PinSetupChange; result: PinState };

  /** Queues a turn on the channel `app`. Its events go to every subscribed client. */
  'chat.send': { params: { turnId: string; chatId: string; text: string }; result: None };
  'chat.stop': { params: { turnId: string }; result: None };
  /** For a client that lost its link mid-turn. `unknown`: the board has rebooted or never had the turn. */
  'chat.outcome': { params: { turnId: string }; result: TurnOutcome | { type: 'running' | 'unknown' } };

  'inbox.list': { params: None; result: { items: InboxItem[] } };
  /** Approves or declines a sender or an action. Either answer dismisses a notice. */
  'inbox.answer': { params: { id: string; approve: boolean }; result: None };

  /** Refused during a trial. `sha256` is the digest appended to the image. */
  'update.begin': { params: { size: number; sha256: string }; result: None };
  /** Answers with `BLOCK_HASH_BYTES` per block attached, each over a whole block of flash. */
  'update.hashes': { params: { slot: 'running' | 'spare'; first: number; count: number }; result: None };
  /**
   * Erases and fills whole blocks of the spare slot, `MAX_CHUNK_BYTES` at most: from the attachment, which
   * is raw DEFLATE, or from the same offset of the running slot.
   */
  'update.write': {
    params: { offset: number; length: number; from: 'attachment' | 'running' };
    result: None;
  };
  /** Verifies the image, answers, lets the current turn end, and boots the image on trial. */
  'update.finish': { params: None; result: None };
  /** Ends the trial and keeps the image, if it is the one running. */
  'update.confirm': { params: { sha256: string }; result: Status };
  /** Ends the trial by going back, once no turn is running. */
  'update.reject': { params: { sha256: string }; result: None };
}

/** What a board sends unasked to its subscribed clients. */
export interface BoardNotifications {
  /** New lines and samples, at least every `HEARTBEAT_MS`. A jump in `seq` is a gap; `more`, a backlog. */
  telemetry: {
    uptimeMs: number;
    logs: LogLine[];
    samples: HeapSample[];
    more?: boolean;
    /** In dBm, while on Wi-Fi. */
    rssi?: number;
  };
  status: Status;
  /** If the files were only appended to, `appends` is what `files.changes` would answer for its `since`. */
  'files.changed': { paths: string[]; appends?: Appends };
  'gpio.changed': PinState;
  'settings.changed': { keys: string[] };
  'chat.event': { turnId: string; event: TurnEvent };
}

export type BoardMethod = keyof BoardMethods;
export type BoardNotification = keyof BoardNotifications;
export type BoardParams<M extends BoardMethod> = BoardMethods[M]['params'];
export type BoardResult<M extends BoardMethod> = BoardMethods[M]['result'];
