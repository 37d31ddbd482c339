export type ErrorCode =
  /** The request itself is wrong. */
  | 'usage'
  | 'invalid'
  | 'not-found'
  | 'offline'
  | 'timeout'
  | 'unpaired'
  | 'pairing-closed'
  /** The board does not hold the certificate that was pinned when it was paired. */
  | 'certificate-changed'
  | 'conflict'
  | 'busy'
  | 'storage-full'
  /** This board cannot do that. */
  | 'unsupported'
  /** The system does not let this user open the port. */
  | 'permission'
  /** The port opens, and no console answers on it. */
  | 'no-console'
  /** The board broke the protocol, or went past a limit. */
  | 'faulty'
  | 'bad-image'
  /** The board holds firmware, and nobody has agreed to replace it. */
  | 'not-blank'
  | 'turn-failed'
  | 'keychain'
  | 'data-folder'
  /** This computer's disk, not the board's. */
  | 'disk-full'
  | 'database-damaged'
  | 'engine-gone'
  | 'internal';

/** The app's own storage is to blame, and no board. */
export const STORAGE_ERRORS: ErrorCode[] = ['data-folder', 'disk-full', 'database-damaged'];

export interface ErrorData {
  code: ErrorCode;
  message: string;
}

/** The one error that crosses between engine and clients. Its message names the cause and is fit to show. */
export class FleetError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** The board gave no answer, which says nothing about the request. */
export function isOutOfReach(code: ErrorCode): boolean {
  return code === 'offline' || code === 'timeout' || code === 'engine-gone';
}

export function toErrorData(error: unknown): ErrorData {
  if (error instanceof FleetError) return { code: error.code, message: error.message };
  return { code: 'internal', message: error instanceof Error ? error.message : String(error) };
}
