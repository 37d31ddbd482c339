import type { Host } from '../host.ts';

export function randomHex({ system }: Host, bytes: number): string {
  return Array.from(system.random(bytes), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export function hashText({ codec, utf8 }: Host, text: string): string {
  return codec.sha256(utf8.encode(text));
}

/** Takes the same time wherever the two differ. Compare hashes, so that their lengths say nothing either. */
export function constantTimeEqual(a: string, b: string): boolean {
  let difference = a.length ^ b.length;
  for (let index = 0; index < a.length; index++) difference |= a.charCodeAt(index) ^ b.charCodeAt(index);
  return difference === 0;
}
