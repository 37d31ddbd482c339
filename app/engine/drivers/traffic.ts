import type WebSocket from 'ws';
import { FleetError } from '../../api/errors.ts';
import { Allowance } from '../allowance.ts';

const MEGABYTE = 1024 * 1024;
/** More than our firmware sends with its log at full flow, and a small part of what a slow computer can read. */
const BYTES = { burst: 16 * MEGABYTE, perSecond: MEGABYTE };
const BUSY_SHARE = 1 / 4;
/** A message or a line, however short, takes as long to handle as this many bytes. */
const MESSAGE_BYTES = 256;
/** A sound board sends one in seconds. `ws` hangs up, with no reason, at 60 that it has yet to answer. */
const PING_BYTES = MEGABYTE / 2;

/** Why a board's link was cut. `deed` completes "It sent". */
export function sentFault(deed: string): FleetError {
  return new FleetError('faulty', `It sent ${deed}.`);
}

export function floodFault(): FleetError {
  return sentFault(`more than a board may, which is at most ${BYTES.perSecond / MEGABYTE} MB a second`);
}

/** What one board may send, so that it leaves the engine time for the others. */
export class Traffic {
  readonly #allowance = new Allowance(BYTES);

  admits(bytes: number, messages = 1): boolean {
    // Busy time earns less, or a flood would never reach the limit on a computer too slow to read that much.
    const { idle } = performance.eventLoopUtilization();
    const earningMs = idle + (performance.now() - idle) * BUSY_SHARE;
    return this.#allowance.take(bytes + messages * MESSAGE_BYTES, earningMs);
  }

  /** For a piece of a file that the engine asked for, as a virtual board has no radio to slow those. */
  excuse(bytes: number, messages = 1): void {
    this.#allowance.give(bytes + messages * MESSAGE_BYTES);
  }
}

/** What `ws`, or the TLS or HTTP under it, has refused. Null for a connection that has merely failed. */
function socketFault(error: unknown, maxBytes: number): FleetError | null {
  const { code = '', message } = error as NodeJS.ErrnoException;
  if (code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH')
    return sentFault(`a message of more than ${maxBytes / MEGABYTE} MB`);
  const isGarbage =
    /^(WS_ERR_|HPE_|ERR_SSL_|EPROTO$)/.test(code) || /^(Unexpected server|Invalid) /.test(message);
  return isGarbage ? sentFault("bytes that are not a board's WebSocket") : null;
}

export interface SocketHandlers {
  /** Says whether the message was a piece of a file that had been asked for. */
  receive: (data: Buffer, binary: boolean) => boolean;
  close: (fault: FleetError | null) => void;
}

/** Reads a board's WebSocket within the limits. */
export function guardSocket(socket: WebSocket, maxBytes: number, { receive, close }: SocketHandlers): void {
  const traffic = new Traffic();
  const admits = (length: number): boolean => {
    if (socket.readyState !== socket.OPEN) return false;
    if (traffic.admits(length)) return true;
    close(floodFault());
    return false;
  };
  socket.on('message', (data: Buffer, binary) => {
    if (admits(data.length) && receive(data, binary)) traffic.excuse(data.length);
  });
  socket.on('ping', () => admits(PING_BYTES)).on('pong', () => admits(PING_BYTES));
  socket.on('error', (error) => close(socketFault(error, maxBytes))).on('close', () => close(null));
}
