import { once } from 'node:events';
import type { TLSSocket } from 'node:tls';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import type {
  BoardMethod,
  BoardNotification,
  BoardNotifications,
  BoardParams,
  BoardResult,
} from '../../firmware/protocol/methods.ts';

// This client shares only types with the product, so that a mistake in framing cannot cancel out.

interface Address {
  host: string;
  port: number;
}

interface Reply {
  result: unknown;
  attachment: Buffer;
}

export type BoardClient = Awaited<ReturnType<typeof open>>;

function encode(message: object, attachment?: Uint8Array) {
  const json = JSON.stringify({ jsonrpc: '2.0', ...message });
  if (!attachment) return json;
  const length = Buffer.alloc(4);
  length.writeUInt32LE(Buffer.byteLength(json));
  return Buffer.concat([length, Buffer.from(json), attachment]);
}

function decode(frame: Buffer, binary: boolean) {
  const [start, end] = binary ? [4, 4 + frame.readUInt32LE(0)] : [0, frame.length];
  return { message: JSON.parse(frame.toString('utf8', start, end)), attachment: frame.subarray(end) };
}

async function open({ host, port }: Address) {
  const socket = new WebSocket(`wss://${host}:${port}/`, { rejectUnauthorized: false });
  const calls = new Map<number, PromiseWithResolvers<Reply>>();
  const heard: { method: string; params: unknown }[] = [];
  let lastId = 0;
  let fingerprint = '';
  onTestFinished(() => socket.terminate());

  socket.on('upgrade', (response) => {
    fingerprint = (response.socket as TLSSocket).getPeerCertificate().fingerprint256;
  });
  socket.on('message', (frame: Buffer, binary) => {
    const { message, attachment } = decode(frame, binary);
    const call = calls.get(message.id);
    calls.delete(message.id);
    if (message.method) heard.push(message);
    else if (message.error) call?.reject(Object.assign(new Error(message.error.message), message.error));
    else call?.resolve({ result: message.result, attachment });
  });
  socket.on('error', () => socket.terminate());
  const closed = new Promise<{ code: number; reason: string }>((resolve) => {
    socket.on('close', (code, reason) => {
      for (const call of calls.values()) call.reject(new Error('The connection closed.'));
      resolve({ code, reason: reason.toString() });
    });
  });
  await once(socket, 'open');

  function exchange(method: string, params: unknown, attachment?: Uint8Array) {
    const call = Promise.withResolvers<Reply>();
    calls.set(++lastId, call);
    socket.send(encode({ id: lastId, method, params }, attachment), (error) => error && call.reject(error));
    return call.promise;
  }

  return {
    socket,
    closed,
    /** Of the board's certificate. */
    fingerprint,
    credential: '',
    /** A refusal is thrown as an Error with the JSON-RPC `code`. */
    call: async <M extends BoardMethod>(
      method: M,
      params: BoardParams<M> | object = {},
      attachment?: Uint8Array,
    ) => (await exchange(method, params, attachment)).result as BoardResult<M>,
    /** Gives the reply's attachment. */
    callForBytes: async <M extends BoardMethod>(method: M, params: BoardParams<M>) =>
      (await exchange(method, params)).attachment,
    /** The parameters of each such notification so far. */
    notifications: <N extends BoardNotification>(method: N) =>
      heard
        .filter((message) => message.method === method)
        .map(({ params }) => params as BoardNotifications[N]),
  };
}

/** Connects until the test ends, and authenticates if given a credential. */
export async function connect(board: Address, credential?: string): Promise<BoardClient> {
  const client = await open(board);
  if (credential !== undefined) await client.call('auth', { credential });
  client.credential = credential ?? '';
  return client;
}

export async function pair(board: Address, name = 'test'): Promise<BoardClient> {
  const client = await open(board);
  client.credential = (await client.call('pair', { name })).credential;
  return client;
}
