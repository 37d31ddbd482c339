import { hash } from 'node:crypto';
import { deflateRawSync } from 'node:zlib';
import { parseAppImage } from '../../app/formats/app-image.ts';
import { BLOCK_HASH_BYTES, BLOCK_SIZE, MAX_CHUNK_BYTES } from '../../firmware/protocol/constants.ts';
import {
  DESCRIPTOR_OFFSET,
  readFleetDescriptor,
  writeFleetDescriptor,
} from '../../firmware/protocol/image.ts';
import type { ConsoleClient } from './console-client.ts';

const DIGEST_BYTES = 32;

/** The same image with another script, and with its checksum and digest made to fit. */
export function withScript(original: Buffer, script: string) {
  const { valid, length, digest } = parseAppImage(original);
  const descriptor = readFleetDescriptor(original);
  if (!valid || !length || !digest || !descriptor) throw new Error('The image is not Mimi Fleet firmware.');
  const image = Buffer.from(original.subarray(0, length));
  const digestAt = length - DIGEST_BYTES;
  writeFleetDescriptor(descriptor, Buffer.from(script)).forEach((byte, index) => {
    image[digestAt - 1] ^= byte ^ image[DESCRIPTOR_OFFSET + index];
    image[DESCRIPTOR_OFFSET + index] = byte;
  });
  image.set(hash('sha256', image.subarray(0, digestAt), 'buffer'), digestAt);
  return image;
}

/** Fills the spare slot, copying what the running one holds, and boots the image on trial. Gives its digest. */
export async function sendImage(client: ConsoleClient, image: Buffer) {
  const sha256 = image.subarray(-DIGEST_BYTES).toString('hex');
  await client.call('update.begin', { size: image.length, sha256 });
  for (let offset = 0; offset < image.length; offset += MAX_CHUNK_BYTES) {
    const chunk = image.subarray(offset, offset + MAX_CHUNK_BYTES);
    const count = Math.ceil(chunk.length / BLOCK_SIZE);
    const hashes = Array.from({ length: count }, (_, block) =>
      hash('sha256', chunk.subarray(block * BLOCK_SIZE, (block + 1) * BLOCK_SIZE), 'buffer').subarray(
        0,
        BLOCK_HASH_BYTES,
      ),
    );
    const held = await client.call('update.hashes', { slot: 'running', first: offset / BLOCK_SIZE, count });
    const range = { offset, length: chunk.length };
    if (Buffer.concat(hashes).equals(held.attachment!))
      await client.call('update.write', { ...range, from: 'running' });
    else await client.call('update.write', { ...range, from: 'attachment' }, deflateRawSync(chunk));
  }
  await client.call('update.finish', {});
  return sha256;
}
