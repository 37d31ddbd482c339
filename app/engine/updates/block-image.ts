import { promisify } from 'node:util';
import { deflateRaw } from 'node:zlib';
import { BLOCK_HASH_BYTES, BLOCK_SIZE } from '../../../firmware/protocol/constants.ts';
import { ERASED_BYTE } from '../../formats/bytes.ts';
import { sha256Of } from '../sha256.ts';
import type { Write } from './plan.ts';

export const HASH_DIGITS = BLOCK_HASH_BYTES * 2;

const deflate = promisify(deflateRaw);

/** An image as blocks of flash. It is hashed and compressed once for a whole fleet. */
export class BlockImage {
  readonly size: number;
  readonly hashes: string[];
  readonly #padded: Buffer;
  readonly #deflated = new Map<string, Promise<Uint8Array>>();

  constructor(bytes: Uint8Array) {
    const count = Math.ceil(bytes.length / BLOCK_SIZE);
    this.size = bytes.length;
    this.#padded = Buffer.alloc(count * BLOCK_SIZE, ERASED_BYTE);
    this.#padded.set(bytes);
    this.hashes = Array.from({ length: count }, (_, block) =>
      sha256Of(this.#padded.subarray(block * BLOCK_SIZE, (block + 1) * BLOCK_SIZE)).slice(0, HASH_DIGITS),
    );
  }

  deflated({ offset, length }: Write): Promise<Uint8Array> {
    const key = `${offset}+${length}`;
    const bytes =
      this.#deflated.get(key) ?? deflate(this.#padded.subarray(offset, offset + length), { level: 9 });
    this.#deflated.set(key, bytes);
    return bytes;
  }
}
