import { once } from 'node:events';
import { createSecureContext, TLSSocket } from 'node:tls';
import WebSocket, { type ClientOptions } from 'ws';
import type { Hello } from '../../../../firmware/protocol/records.ts';
import { FleetError, toErrorData } from '../../../api/errors.ts';
import { guardSocket, sentFault } from '../traffic.ts';
import { giveUpIfUnanswered } from '../unanswered.ts';
import { RpcConnection } from './rpc-connection.ts';

/** A board takes about 1.7 s over its TLS handshake, and does one at a time. */
const HANDSHAKE_TIMEOUT_MS = 8000;
const HELLO_TIMEOUT_MS = 5000;
/** Far above a listing of the most files that a board's flash can hold. */
const MAX_INCOMING_BYTES = 8 * 1024 * 1024;
/** Anyone on the network can be called, and many at once. */
const MAX_GREETING_BYTES = 64 * 1024;

// A board's certificate is self-signed. The caller compares it with the pinned one before saying anything secret.
const SOCKET_OPTIONS = {
  secureContext: createSecureContext({ ca: [] }),
  rejectUnauthorized: false,
  perMessageDeflate: false,
  handshakeTimeout: HANDSHAKE_TIMEOUT_MS,
  finishRequest: giveUpIfUnanswered,
  maxPayload: MAX_INCOMING_BYTES,
} as ClientOptions;

export interface Greeting {
  connection: RpcConnection;
  address: string;
  /** The SHA-256 fingerprint of the certificate whose key the peer has proved to hold. */
  certificate: string;
  hello: Hello;
}

/** Rejects with `offline` if nothing takes the call, `timeout` if only the script is silent, or `faulty`. */
export async function dial(address: string, signal: AbortSignal): Promise<Greeting> {
  signal.throwIfAborted();
  const socket = new WebSocket(`wss://${address}/`, SOCKET_OPTIONS);
  const connection = new RpcConnection({
    send: (frame) => socket.send(frame),
    close: () => socket.terminate(),
  });
  const hangUp = (): void => connection.close();
  let certificate = '';
  let hello: Hello | undefined;
  socket.on('upgrade', ({ socket: tls }) => {
    const limitGreeting = (): void => {
      if (hello) tls.off('data', limitGreeting);
      else if (tls.bytesRead > MAX_GREETING_BYTES)
        connection.close(sentFault(`more than ${MAX_GREETING_BYTES / 1024} KB before it said who it is`));
    };
    // Listening any sooner would take bytes from `ws`.
    socket.once('open', () => tls.on('data', limitGreeting));
    if (tls instanceof TLSSocket) certificate = tls.getPeerX509Certificate()?.fingerprint256 ?? '';
  });
  guardSocket(socket, MAX_INCOMING_BYTES, {
    receive: (data, binary) => connection.receive(binary ? data : data.toString()),
    close: (fault) => connection.close(fault),
  });
  signal.addEventListener('abort', hangUp);
  try {
    await once(socket, 'open').catch((error: unknown) => {
      throw (
        connection.fault ??
        new FleetError('offline', `No board answers at ${address} (${toErrorData(error).message.trim()}).`)
      );
    });
    hello = await connection.call('hello', {}, { timeoutMs: HELLO_TIMEOUT_MS });
    return { connection, address, certificate, hello };
  } catch (error) {
    hangUp();
    if (toErrorData(error).code !== 'faulty') throw error;
    throw new FleetError(
      'faulty',
      `No board answers at ${address} as one should. ${toErrorData(error).message}`,
    );
  } finally {
    signal.removeEventListener('abort', hangUp);
  }
}
