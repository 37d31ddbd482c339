/** JSON-RPC error codes. Those above -32100 are ours. */
export const BOARD_ERRORS = {
  'bad-message': -32700,
  'unknown-method': -32601,
  invalid: -32602,
  internal: -32603,
  unpaired: -32001,
  'pairing-closed': -32002,
  'not-found': -32003,
  conflict: -32004,
  'storage-full': -32005,
  busy: -32006,
  unavailable: -32007,
} as const;

export type BoardErrorKind = keyof typeof BOARD_ERRORS;

/** A refusal whose message is fit to show to the owner. */
export class BoardError extends Error {
  readonly kind: BoardErrorKind;

  constructor(kind: BoardErrorKind, message: string) {
    super(message);
    this.kind = kind;
  }

  static fromCode(code: number, message: string): BoardError {
    const kinds = Object.keys(BOARD_ERRORS) as BoardErrorKind[];
    return new BoardError(kinds.find((kind) => BOARD_ERRORS[kind] === code) ?? 'internal', message);
  }
}
