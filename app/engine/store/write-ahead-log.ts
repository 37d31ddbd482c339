// The format is that of https://www.sqlite.org/fileformat2.html#the_write_ahead_log.
const HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;
const BIG_ENDIAN_MAGIC = 0x377f0683;

type Sums = [number, number];

/**
 * SQLite drops, without a word, all that follows the first bad frame of its log. That is right for the one
 * commit that a power cut can tear, which nobody was told of. A second commit after it means damage.
 */
export function hidesCommits(log: Buffer): boolean {
  if (log.length <= HEADER_BYTES) return false;
  const isBigEndian = log.readUInt32BE(0) === BIG_ENDIAN_MAGIC;
  const word = (at: number): number => (isBigEndian ? log.readUInt32BE(at) : log.readUInt32LE(at));
  const add = ([first, second]: Sums, from: number, length: number): Sums => {
    for (let at = from; at < from + length; at += 8) {
      first = (first + word(at) + second) >>> 0;
      second = (second + word(at + 4) + first) >>> 0;
    }
    return [first, second];
  };
  const areAt = (at: number, sums: Sums): boolean =>
    sums.every((sum, index) => sum === log.readUInt32BE(at + 4 * index));

  let sums = add([0, 0], 0, 24);
  const pageBytes = log.readUInt32BE(8);
  if (pageBytes === 0 || !areAt(24, sums)) return true;

  const salt = log.readBigUInt64BE(16);
  const frameBytes = FRAME_HEADER_BYTES + pageBytes;
  let isSound = true;
  let hidden = 0;
  for (let at = HEADER_BYTES; at + frameBytes <= log.length; at += frameBytes) {
    // A log is written over, so frames with another salt are left from before its last checkpoint.
    const isCurrent = log.readBigUInt64BE(at + 8) === salt;
    if (isSound) sums = add(add(sums, at, 8), at + FRAME_HEADER_BYTES, pageBytes);
    isSound &&= isCurrent && areAt(at + 16, sums);
    if (!isSound && isCurrent && log.readUInt32BE(at + 4) > 0) hidden++;
  }
  return hidden > 1;
}
