const PHRASES = 256;
/** With these, DEFLATE leaves 69%, whole or in 64 KB pieces, about as it does of the linked firmware's code. */
const NOVEL_SHARE = 0.63;
const PHRASE_SKEW = 3;

/** Bytes that stand in for machine code: the same for each seed, a mix of common phrases and novel operands. */
export function codeLikeFiller(length: number, seed = 0): Buffer {
  let state = 0x6d696d69 + seed;
  const random = (): number => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const phrases = Uint8Array.from({ length: PHRASES * 3 }, () => random() ** 2 * 256);
  const bytes = Buffer.alloc(length);
  for (let at = 0; at < length;) {
    const novel = random() < NOVEL_SHARE;
    let from = Math.floor(random() ** PHRASE_SKEW * (PHRASES - 4)) * 3;
    const end = Math.min(length, at + (novel ? 3 : 3 + 3 * Math.floor(random() * 3)));
    while (at < end) bytes[at++] = novel ? random() * 256 : (phrases[from++] ?? 0);
  }
  return bytes;
}
