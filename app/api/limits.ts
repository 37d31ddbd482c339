/** The largest file that a client may hand over: twice a MimiClaw board's flash. */
export const MAX_UPLOAD_BYTES = 32 * 1024 * 1024;

/** A /20, which takes about a minute. */
export const MAX_SCAN_ADDRESSES = 4096;
/** The most files in a folder that is imported. A board's file system has fewer pages than twice this. */
export const MAX_FOLDER_FILES = 25_000;
/** Several times what a build or a release has. */
export const MAX_FLASH_FILES = 16;

/** A pin's pulse. The board has the last word on them. */
export const MIN_PULSE_MS = 10;
export const MAX_PULSE_MS = 60_000;

/** Of one message to many boards, which often share an API key and its rate limit. */
export const TURNS_AT_ONCE = 8;

/** The most log that may be kept. */
export const MAX_RETENTION = { days: 3650, megabytes: 1_000_000 };

/** Of a new backup of the app's data. */
export const MIN_PASSPHRASE_LENGTH = 8;
/** A backup crosses between the engine and a client in pieces of this size. */
export const PIECE_BYTES = 1024 * 1024;
