import type { SHAPES } from './mutate.ts';

/** One parser. `run` must return, or throw what `refuses` accepts. It may assert what must hold of a result. */
export interface Target {
  shape: keyof typeof SHAPES;
  /** Sound inputs. An object stands for its JSON. */
  seeds: (string | Uint8Array | object)[];
  run: (input: Buffer) => unknown;
  /** Left out for a parser that never throws. */
  refuses?: (error: Error) => boolean;
  /** The most that can reach it, if that is not `USUAL_MAX_BYTES`. */
  maxBytes?: number;
  /** How many times fewer inputs it gets, for being slow. */
  cost?: number;
}

export const USUAL_MAX_BYTES = 128 * 1024;

export const seedsOf = ({ seeds }: Target): Buffer[] =>
  seeds.map((seed) =>
    seed instanceof Uint8Array
      ? Buffer.from(seed)
      : Buffer.from(typeof seed === 'string' ? seed : JSON.stringify(seed)),
  );

export const isA = (kind: abstract new (...args: never[]) => Error) => (error: Error) =>
  error instanceof kind;

export const ofText = (
  seeds: string[],
  run: (text: string) => unknown,
  rest: Partial<Target> = {},
): Target => ({
  shape: 'text',
  seeds,
  run: (input) => run(input.toString()),
  ...rest,
});

/** In pieces of a size that the input itself decides, as a network or a cable cuts it. */
export function* inPieces(input: Buffer): Generator<Buffer> {
  const size = Math.max(1 + (input.length % 97), input.length >> 6);
  for (let at = 0; at < input.length; at += size) yield input.subarray(at, at + size);
}

export function parsedOr<Value>(input: Buffer, fallback: Value): Value {
  try {
    return JSON.parse(input.toString()) ?? fallback;
  } catch {
    return fallback;
  }
}
