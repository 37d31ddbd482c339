import { EventEmitter } from 'node:events';
import { PROTOCOL_VERSION } from '../../../../firmware/protocol/constants.ts';
import type { BoardMethod, BoardParams, BoardResult } from '../../../../firmware/protocol/methods.ts';
import type { Status } from '../../../../firmware/protocol/records.ts';
import { FleetError } from '../../../api/errors.ts';
import type { BoardNotice, Capability } from '../../../api/records.ts';
import type { CallOptions, Link, LinkEvents } from '../link.ts';

export type Answers = {
  [M in BoardMethod]?: (
    params: BoardParams<M>,
    attachment: Uint8Array,
  ) => BoardResult<M> | Promise<BoardResult<M>>;
};

/** One way to a stock board, its console or its gateway, answering its part of the management protocol. */
export abstract class StockPart implements Link {
  readonly events = new EventEmitter<LinkEvents>();
  heardAt = performance.now();
  closed = false;
  fault: FleetError | null = null;
  abstract readonly address: string | null;
  abstract readonly port: string | null;
  abstract readonly status: Status;
  abstract readonly bootedAt: number | null;
  abstract readonly capabilities: Capability[];
  abstract readonly notices: BoardNotice[];
  abstract readonly answers: Answers;

  async call<M extends BoardMethod>(
    method: M,
    params: BoardParams<M>,
    options?: CallOptions,
  ): Promise<BoardResult<M>> {
    if (this.closed) throw new FleetError('offline', 'The link to the board was lost.');
    const answer = this.answers[method];
    if (!answer) throw stockCannot();
    return answer(params, options?.attachment ?? new Uint8Array());
  }

  fetch<M extends BoardMethod>(_method: M, _params: BoardParams<M>): Promise<Uint8Array> {
    return Promise.reject(stockCannot());
  }

  close(fault: FleetError | null = null): void {
    if (this.closed) return;
    this.fault = fault;
    this.release();
    this.closed = true;
    this.events.emit('close');
  }

  protected abstract release(): void;
}

export function stockCannot(): FleetError {
  return new FleetError('unsupported', 'Stock firmware cannot do that. Managed firmware can.');
}

/** Stock says nothing of itself. Empty texts stand for what is not known. */
export function stockStatus(known: Pick<Status, 'id' | 'virtual'> & Partial<Status>): Status {
  return {
    version: '',
    imageSha256: '',
    bootId: '',
    uptimeMs: 0,
    protocol: PROTOCOL_VERSION,
    onTrial: false,
    rollback: null,
    resetReason: 'unknown',
    crash: null,
    safeMode: false,
    storage: 'ready',
    inboxSize: 0,
    ...known,
  };
}

/** A real board is never at a loopback address. */
export function isLoopback(place: string): boolean {
  return /^(socket:\/\/)?(127\.\d+\.\d+\.\d+|localhost|\[::1\]):/.test(place);
}
