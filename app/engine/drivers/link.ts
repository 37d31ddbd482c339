import type { EventEmitter } from 'node:events';
import type {
  BoardMethod,
  BoardNotification,
  BoardNotifications,
  BoardParams,
  BoardResult,
} from '../../../firmware/protocol/methods.ts';
import type { Status } from '../../../firmware/protocol/records.ts';
import type { FleetError } from '../../api/errors.ts';
import type { BoardNotice, Capability } from '../../api/records.ts';

export type LinkEvents = { [N in BoardNotification]: [BoardNotifications[N]] } & { close: [] };

export interface CallOptions {
  attachment?: Uint8Array;
  timeoutMs?: number;
}

/** Calls reject with a `FleetError`. */
export interface Connection {
  readonly events: EventEmitter<LinkEvents>;
  /** When the board's script last spoke, on `performance.now()`'s clock. */
  readonly heardAt: number;
  readonly closed: boolean;
  /** What the board did, if that is why it was closed. */
  readonly fault: FleetError | null;
  call<M extends BoardMethod>(
    method: M,
    params: BoardParams<M>,
    options?: CallOptions,
  ): Promise<BoardResult<M>>;
  /** For the methods that answer with an attachment. */
  fetch<M extends BoardMethod>(method: M, params: BoardParams<M>): Promise<Uint8Array>;
  close(): void;
}

/**
 * A connection to a board whose identity has been checked. Every driver speaks the management protocol's
 * vocabulary, or the part of it that `capabilities` names, so features never ask what kind of board it is.
 */
export interface Link extends Connection {
  /** Where the board is on the network. A link over USB has it from the board. */
  readonly address: string | null;
  /** The serial port that the link runs over, if any. */
  readonly port: string | null;
  readonly status: Status;
  /** On this computer's clock. */
  readonly bootedAt: number | null;
  readonly capabilities: Capability[];
  readonly notices: BoardNotice[];
}
