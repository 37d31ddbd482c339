import type { HostError, HostErrorCode } from '../core/host.ts';

/** Objects compare whatever the order of their keys, which is each host's own. */
function show(value: unknown): string {
  return JSON.stringify(value ?? null, (_key, part: unknown) => {
    if (part instanceof Uint8Array) return { bytes: part.join() };
    if (typeof part !== 'object' || part === null || Array.isArray(part)) return part;
    return Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

export function holds(condition: boolean, claim: string): void {
  if (!condition) throw new Error(`Expected that ${claim}.`);
}

export function equal(actual: unknown, expected: unknown): void {
  const [got, wanted] = [show(actual), show(expected)];
  if (got !== wanted) throw new Error(`Expected ${wanted.slice(0, 200)}, but got ${got.slice(0, 200)}.`);
}

export function sameBytes(actual: Uint8Array | undefined, expected: Uint8Array): void {
  equal(actual?.length, expected.length);
  const at = expected.findIndex((byte, index) => actual?.[index] !== byte);
  holds(at < 0, `the bytes are equal, but they differ at ${at}`);
}

export function fails(code: HostErrorCode, call: () => unknown): void {
  try {
    call();
  } catch (error) {
    holds(error instanceof Error && error.message !== '', 'the host throws an Error with a message');
    return equal((error as HostError).code, code);
  }
  throw new Error(`Expected ${code} from ${String(call)}.`);
}

/** Bytes whose period is no power of two, so that a misplaced piece shows. */
export function pattern(length: number): Uint8Array {
  return new Uint8Array(length).map((_zero, index) => index % 251);
}
