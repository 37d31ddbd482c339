import { promisify } from 'node:util';
import { deflateRaw } from 'node:zlib';
import { BLOCK_HASH_BYTES, BLOCK_SIZE } from '../../../firmware/protocol/constants.ts';
import { ERASED_BYTE } from '../../formats/bytes.ts';
import type { Connection } from '../drivers/link.ts';
import { sha256Of } from '../sha256.ts';
import type { LoadedImage } from './library.ts';
import { planWrites } from './plan.ts';

/** Few enough that hashing them does not hold up the board's heartbeat. */
const HASHES_PER_CALL = 128;
const HASH_DIGITS = BLOCK_HASH_BYTES * 2;

const deflate = promisify(deflateRaw);

export interface TransferProgress {
  doneBytes: number;
  totalBytes: number;
  sentBytes: number;
}

/** Makes the board's spare slot hold the image. After a break, running it again sends only what is missing. */
export async function transfer(
  link: Connection,
  { bytes, size, sha256 }: LoadedImage,
  onProgress: (progress: TransferProgress) => void,
): Promise<void> {
  const count = Math.ceil(size / BLOCK_SIZE);
  const padded = Buffer.alloc(count * BLOCK_SIZE, ERASED_BYTE);
  padded.set(bytes);
  const wanted = Array.from({ length: count }, (_, block) =>
    sha256Of(padded.subarray(block * BLOCK_SIZE, (block + 1) * BLOCK_SIZE)).slice(0, HASH_DIGITS),
  );

  await link.call('update.begin', { size, sha256 });
  const writes = planWrites(
    wanted,
    await readHashes(link, 'spare', count),
    await readHashes(link, 'running', count),
  );
  const progress = {
    doneBytes: 0,
    sentBytes: 0,
    totalBytes: writes.reduce((sum, { length }) => sum + length, 0),
  };
  onProgress(progress);

  // One write travels while the one before it goes to flash.
  let previous: Promise<void> = Promise.resolve();
  for (const write of writes) {
    const content = padded.subarray(write.offset, write.offset + write.length);
    const attachment = write.from === 'attachment' ? await deflate(content, { level: 9 }) : undefined;
    const written = link.call('update.write', write, { attachment }).then(() => {
      progress.doneBytes += write.length;
      progress.sentBytes += attachment?.length ?? 0;
      onProgress(progress);
    });
    written.catch(() => undefined); // Awaited below, unless the one before it fails first.
    await previous;
    previous = written;
  }
  await previous;
}

async function readHashes(link: Connection, slot: 'running' | 'spare', count: number): Promise<string[]> {
  let digits = '';
  for (let first = 0; first < count; first += HASHES_PER_CALL) {
    const hashes = await link.fetch('update.hashes', {
      slot,
      first,
      count: Math.min(HASHES_PER_CALL, count - first),
    });
    digits += Buffer.from(hashes).toString('hex');
  }
  return Array.from({ length: count }, (_, block) =>
    digits.slice(block * HASH_DIGITS, (block + 1) * HASH_DIGITS),
  );
}
