export const PROTOCOL_VERSION = 1;

export const SERVICE_TYPE = '_mimiclaw._tcp';
export const MANAGEMENT_PORT = 18790;
export const GATEWAY_PORT = 18789;

/** A virtual board's id starts so. That marks a MAC as locally administered, which no real board's is. */
export const VIRTUAL_ID_PREFIX = '02';

/** The TXT record of the mDNS service. */
export interface ServiceText {
  id: string;
  version: string;
  protocol: string;
  /** `1` once the board holds a pairing. */
  paired: '0' | '1';
  virtual: '0' | '1';
}

/** The largest attachment of one message. */
export const MAX_CHUNK_BYTES = 64 * 1024;
/** The largest message that a board accepts; its host closes the socket on a larger one. */
export const MAX_MESSAGE_BYTES = 96 * 1024;
/** The longest chat message, in UTF-8 bytes. */
export const MAX_CHAT_BYTES = 16 * 1024;
/** SPIFFS holds 63 bytes of name, one of them the leading slash. */
export const MAX_PATH_BYTES = 62;

/** A subscribed client hears from the board at least this often, which is how it knows that the script runs. */
export const HEARTBEAT_MS = 4000;
/** The time between heap samples while someone is looking at them. */
export const LIVE_SAMPLE_MS = 1000;

export const PAIRING_WINDOW_MS = 60_000;
export const TRIAL_MS = 10 * 60_000;

/** Updates compare blocks of this size, by the first `BLOCK_HASH_BYTES` of their SHA-256. */
export const BLOCK_SIZE = 4096;
export const BLOCK_HASH_BYTES = 8;
