// The format is that of https://www.sqlite.org/fileformat2.html#the_write_ahead_log.
import { closeSync, openSync, readSync } from 'node:fs';

const HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;
const BIG_ENDIAN_MAGIC = 0x377f0683;

type Sums = [number, number];

/**
 * SQLite drops, without a word, all that follows the first bad frame of its log. That is right for the one
 * commit that a power cut can tear, which nobody was told of. A second commit after it means damage.
 */
export function hidesCommits(path: string): boolean {
  const file = openSync(path, 'r');
  try {
    // A log can be as large as its database, so it is read a frame at a time.
    return countHidden((next) => readSync(file, next) === next.length) > 1;
  } finally {
    closeSync(file);
  }
}

/** `fill` reads on, and says whether there was enough. A bad header hides all. */
function countHidden(fill: (next: Buffer) => boolean): number {
  const header = Buffer.alloc(HEADER_BYTES);
  if (!fill(header)) return 0;
  const isBigEndian = header.readUInt32BE(0) === BIG_ENDIAN_MAGIC;
  const add = ([first, second]: Sums, bytes: Buffer): Sums => {
    const word = (at: number): number => (isBigEndian ? bytes.readUInt32BE(at) : bytes.readUInt32LE(at));
    for (let at = 0; at < bytes.length; at += 8) {
      first = (first + word(at) + second) >>> 0;
      second = (second + word(at + 4) + first) >>> 0;
    }
    return [first, second];
  };
  const areIn = (bytes: Buffer, at: number, sums: Sums): boolean =>
    sums.every((sum, index) => sum === bytes.readUInt32BE(at + 4 * index));

  let sums = add([0, 0], header.subarray(0, 24));
  const pageBytes = header.readUInt32BE(8);
  // A power cut can tear a header that no frame has yet followed.
  if (pageBytes === 0 || !areIn(header, 24, sums)) return fill(Buffer.alloc(1)) ? Infinity : 0;

  const salt = header.readBigUInt64BE(16);
  let isSound = true;
  let hidden = 0;
  for (const frame = Buffer.alloc(FRAME_HEADER_BYTES + pageBytes); fill(frame);) {
    // A log is written over, so frames with another salt are left from before its last checkpoint.
    const isCurrent = frame.readBigUInt64BE(8) === salt;
    if (isSound) sums = add(add(sums, frame.subarray(0, 8)), frame.subarray(FRAME_HEADER_BYTES));
    isSound &&= isCurrent && areIn(frame, 16, sums);
    if (!isSound && isCurrent && frame.readUInt32BE(4) > 0) hidden++;
  }
  return hidden;
}
