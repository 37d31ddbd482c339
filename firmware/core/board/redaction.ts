/** A piece this long tells that a word is the secret, be it cut short or escaped as in an address. */
const PIECE = 8;
const WORD = /[^\s"',()]{8,}/g;
const MAX_LENGTH = 4096;

/** A service's own words, less the secret that it was sent, which some of them quote. */
export function withoutSecret(words: string, secret: string, mask = '[key]'): string {
  if (!secret) return words;
  const holdsPiece = (word: string): boolean => {
    for (let at = 0; at + PIECE <= secret.length; at++)
      if (word.includes(secret.slice(at, at + PIECE))) return true;
    return false;
  };
  return words
    .replaceAll(secret, mask)
    .slice(0, MAX_LENGTH)
    .replace(WORD, (word) => (holdsPiece(word) ? mask : word));
}
