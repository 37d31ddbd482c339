import type { Utf8 } from '../../../protocol/frames.ts';

/** The fields of the protobuf message `pbbp2.Frame`, and of its headers. */
const FRAME = { seqId: 1, logId: 2, service: 3, method: 4, header: 5, payload: 8 };
const HEADER = { key: 1, value: 2 };
const VARINT = 0;
const BYTES = 2;
const FIXED_SIZES: Partial<Record<number, number>> = { 1: 8, 5: 4 };

interface Field {
  number: number;
  /** Tag and all. Echoing it keeps 64-bit ids exact. */
  raw: Uint8Array;
  content: Uint8Array;
}

export interface FeishuFrame {
  headers: Map<string, string>;
  payload: Uint8Array;
  /** The frame that tells Feishu not to send this one again. */
  acknowledgement(): Uint8Array;
}

/** Throws on bytes that are not protobuf. */
export function decodeFeishuFrame(bytes: Uint8Array, utf8: Utf8): FeishuFrame {
  const fields = readFields(bytes);
  const headers = new Map<string, string>();
  for (const field of fields.filter(({ number }) => number === FRAME.header)) {
    const pair = readFields(field.content);
    headers.set(utf8.decode(contentOf(pair, HEADER.key)), utf8.decode(contentOf(pair, HEADER.value)));
  }
  return {
    headers,
    payload: contentOf(fields, FRAME.payload),
    acknowledgement: () =>
      Uint8Array.from([
        ...fields.flatMap(({ number, raw }) => (number === FRAME.payload ? [] : [...raw])),
        ...bytesField(FRAME.payload, utf8.encode('{"code":200}')),
      ]),
  };
}

export function encodePing(service: number, utf8: Utf8): Uint8Array {
  return Uint8Array.from([
    ...numberField(FRAME.seqId, 0),
    ...numberField(FRAME.logId, 0),
    ...numberField(FRAME.service, service),
    ...numberField(FRAME.method, 0),
    ...bytesField(FRAME.header, [
      ...bytesField(HEADER.key, utf8.encode('type')),
      ...bytesField(HEADER.value, utf8.encode('ping')),
    ]),
  ]);
}

function readFields(bytes: Uint8Array): Field[] {
  let at = 0;
  const readVarint = (): number => {
    for (let value = 0, scale = 1; scale < 2 ** 70; scale *= 128) {
      const byte = bytes[at++];
      if (byte === undefined) break;
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    throw new Error('The frame has a broken number.');
  };
  const fields: Field[] = [];
  while (at < bytes.length) {
    const start = at;
    const tag = readVarint();
    const type = tag % 8;
    if (type === VARINT) readVarint();
    const length = type === VARINT ? 0 : type === BYTES ? readVarint() : FIXED_SIZES[type];
    if (length === undefined || at + length > bytes.length) throw new Error('The frame has a broken field.');
    at += length;
    fields.push({
      number: Math.floor(tag / 8),
      raw: bytes.subarray(start, at),
      content: bytes.subarray(at - length, at),
    });
  }
  return fields;
}

function contentOf(fields: Field[], number: number): Uint8Array {
  return fields.find((field) => field.number === number)?.content ?? new Uint8Array();
}

function varint(value: number): number[] {
  return value < 128 ? [value] : [(value % 128) + 128, ...varint(Math.floor(value / 128))];
}

function numberField(number: number, value: number): number[] {
  return [number * 8 + VARINT, ...varint(value)];
}

function bytesField(number: number, content: Uint8Array | number[]): number[] {
  return [number * 8 + BYTES, ...varint(content.length), ...content];
}
