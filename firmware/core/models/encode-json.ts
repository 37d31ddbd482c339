import type { Utf8 } from '../../protocol/frames.ts';
import { concatBytes } from '../board/text.ts';

/** Down to a message's blocks. */
const SPLIT_DEPTH = 4;
const PIECE_CHARACTERS = 4096;

/**
 * JSON as UTF-8, encoded a piece at a time. As one string, a long request takes some ten times its size in
 * heap: two bytes a character, grown by copying, then copied again on its way to the host.
 */
export function encodeJson(root: object, utf8: Utf8): Uint8Array {
  const pieces: Uint8Array[] = [];
  let pending = '';
  writeJson(root, SPLIT_DEPTH, (json) => {
    pending += json;
    if (pending.length < PIECE_CHARACTERS) return;
    pieces.push(utf8.encode(pending));
    pending = '';
  });
  return concatBytes([...pieces, utf8.encode(pending)]);
}

function writeJson(value: unknown, depth: number, write: (json: string) => void): void {
  if (typeof value !== 'object' || value === null || depth === 0)
    return write(JSON.stringify(value, wellFormed));
  const isList = Array.isArray(value);
  write(isList ? '[' : '{');
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  for (const [index, [key, member]] of members.entries()) {
    write((index > 0 ? ',' : '') + (isList ? '' : `${JSON.stringify(key)}:`));
    writeJson(member, depth - 1, write);
  }
  write(isList ? ']' : '}');
}

/** Providers refuse a lone surrogate, which an old history or the model's own words may hold. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === 'string' ? value.toWellFormed() : value;
}
