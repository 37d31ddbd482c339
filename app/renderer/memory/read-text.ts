import { call } from '../connection/engine.ts';
import { decodeText } from './text-file.ts';

/** A version's exact text, or null if it is binary. A file that is absent has no text. */
export async function readText(boardId: string, path: string, sha256: string | null): Promise<string | null> {
  if (sha256 === null) return '';
  const { data } = await call('files.read', { boardId, path, sha256 });
  return decodeText(Uint8Array.fromBase64(data));
}

export function encodeText(text: string): string {
  return new TextEncoder().encode(text).toBase64();
}
