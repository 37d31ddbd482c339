import { BoardError } from './errors.ts';

/**
 * A JSON-RPC 2.0 message travels as a text frame. With an attachment it is a binary frame instead:
 * the JSON's length as a little-endian u32, the JSON, then the attachment.
 */
export interface RpcMessage {
  jsonrpc: '2.0';
  id?: number | string | null;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { code: number; message: string };
}

export type Frame = string | Uint8Array;

/** UTF-8 comes from the caller, as QuickJS has no TextEncoder. */
export interface Utf8 {
  encode(text: string): Uint8Array;
  decode(bytes: Uint8Array): string;
}

const LENGTH_BYTES = 4;

export function encodeFrame(message: RpcMessage, attachment: Uint8Array | undefined, utf8: Utf8): Frame {
  const json = JSON.stringify(message);
  if (!attachment) return json;
  const head = utf8.encode(json);
  const frame = new Uint8Array(LENGTH_BYTES + head.length + attachment.length);
  new DataView(frame.buffer).setUint32(0, head.length, true);
  frame.set(head, LENGTH_BYTES);
  frame.set(attachment, LENGTH_BYTES + head.length);
  return frame;
}

export function decodeFrame(frame: Frame, utf8: Utf8): { message: RpcMessage; attachment?: Uint8Array } {
  if (typeof frame === 'string') return { message: parseMessage(frame) };
  const headEnd =
    frame.length < LENGTH_BYTES
      ? Infinity
      : LENGTH_BYTES + new DataView(frame.buffer, frame.byteOffset).getUint32(0, true);
  if (headEnd > frame.length)
    throw new BoardError('bad-message', 'The frame is shorter than its header says.');
  return {
    message: parseMessage(utf8.decode(frame.subarray(LENGTH_BYTES, headEnd))),
    attachment: frame.subarray(headEnd),
  };
}

function parseMessage(json: string): RpcMessage {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    throw new BoardError('bad-message', 'The message is not JSON.');
  }
  if (typeof value !== 'object' || value === null || !('jsonrpc' in value) || value.jsonrpc !== '2.0') {
    throw new BoardError('bad-message', 'The message is not JSON-RPC 2.0.');
  }
  return value as RpcMessage;
}
