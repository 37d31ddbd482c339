import { hash } from 'node:crypto';
import { crc32 } from 'node:zlib';

export const ERASED_BYTE = 0xff;
export const ERASED_WORD = 0xffffffff;
export const SECTOR_SIZE = 4096;

/** The same memory, with Buffer's readers. */
export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function isErased(bytes: Uint8Array): boolean {
  // Equal to itself shifted by one means that all bytes are alike, and the comparison is native.
  return bytes[0] === ERASED_BYTE && Buffer.compare(bytes.subarray(1), bytes.subarray(0, -1)) === 0;
}

/** A text field of fixed size, ended by NUL unless it is full. */
export function readText(bytes: Buffer, offset: number, size: number): string {
  const field = bytes.subarray(offset, offset + size);
  const end = field.indexOf(0);
  return field.toString('utf8', 0, end < 0 ? size : end);
}

export function textField(text: string, size: number, what: string): Buffer {
  if (Buffer.byteLength(text) >= size) throw new RangeError(`The ${what} is longer than ${size - 1} bytes.`);
  const field = Buffer.alloc(size);
  field.write(text);
  return field;
}

/** CRC-32 as ESP-IDF seeds it for NVS and otadata. */
export function espCrc(bytes: Uint8Array): number {
  return crc32(bytes, ERASED_WORD);
}

export function md5(bytes: Uint8Array): Buffer {
  return hash('md5', bytes, 'buffer');
}

export function hex(value: number): string {
  return `0x${value.toString(16)}`;
}

export function countOf(count: number, one: string, many: string): string {
  return `${count} ${count === 1 ? one : many}`;
}
