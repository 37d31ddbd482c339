import { crc32 } from 'node:zlib';

/** Gives a whole number below its argument. */
export type Random = (below: number) => number;

/** xorshift32. */
export function seededRandom(seed: string): Random {
  let state = crc32(seed) || 1;
  return (below) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * below);
  };
}

const pick = <Item>(random: Random, items: readonly Item[]) => items[random(items.length)];

const WORDS = [
  0,
  1,
  2,
  0x7f,
  0x80,
  0xff,
  0x100,
  0x1000,
  0x7fff,
  0x8000,
  0xffff,
  2 ** 31 - 1,
  2 ** 31,
  2 ** 32 - 1,
];
const TOKENS = [
  ...' \t\n\r\0"\'\\/.,:;=-+*_`~#%&?@$|()[]{}<>09aZ\x1b\x7f\u00a0\u0301\u200d\u2028\ufeff\ufdfa中😀１',
  ...['\r\n', '..', '-1', '1e999', '99999999999999999999', '__proto__', 'constructor', '\\ud800', '$&'],
].map((token) => Buffer.from(token));
const VALUES = [
  ...['null', 'true', '0', '-1', '0.5', '1e999', '-1e999', '4294967296', '9007199254740993', '1e-300'],
  ...['""', '" "', '"\\ud800"', '"\\u0000"', '"__proto__"', '"constructor"', '"../x"'],
  ...['[]', '{}', '[null]', '[[]]', '{"length":1}', '{"toString":0}', '{"__proto__":{"a":1}}'],
];

interface Context {
  random: Random;
  seeds: Buffer[];
  maxBytes: number;
}

/** Mostly small, and now and then as much as fits: that is what shows time or memory that grows too fast. */
const times = ({ random, maxBytes }: Context, unit: number) =>
  random(12) === 0 ? Math.floor(maxBytes / (1 + random(3)) / Math.max(1, unit)) : 2 + random(40);

/** Flash is mostly erased, and a change there reaches no reader. */
function place(bytes: Buffer, { random }: Context) {
  let at = random(bytes.length + 1);
  for (let tries = 0; tries < 200 && bytes[at] === 0xff; tries++) at = random(bytes.length);
  return at;
}

const spliced = (bytes: Buffer, at: number, length: number, added: Uint8Array) =>
  Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + length)]);
const repeated = (unit: Buffer, context: Context) =>
  unit.length === 0 ? unit : Buffer.alloc(unit.length * times(context, unit.length), unit);

function someOf(bytes: Buffer, context: Context, most: number) {
  const at = place(bytes, context);
  return bytes.subarray(at, at + 1 + context.random(most));
}

/** Replaces one value of the JSON on one line, so that the rest still parses. */
function changeJson(bytes: Buffer, context: Context) {
  const { random } = context;
  const lines = bytes.toString().split('\n');
  const index = random(lines.length);
  const start = lines[index].search(/[[{]/);
  const MARK = '\ue123';
  try {
    const root = { value: JSON.parse(lines[index].slice(start)) };
    let [holder, key]: [object, string] = [root, 'value'];
    while (
      holder[key] &&
      typeof holder[key] === 'object' &&
      Object.keys(holder[key]).length > 0 &&
      random(8) > 0
    )
      [holder, key] = [holder[key], pick(random, Object.keys(holder[key]))];
    const old = JSON.stringify(holder[key]);
    const depth = times(context, 6);
    const replacement = pick(random, [
      () => pick(random, VALUES),
      () => pick(random, VALUES),
      () =>
        `[${Array(times(context, old.length + 1))
          .fill(old)
          .join()}]`,
      () => '['.repeat(depth) + old + ']'.repeat(depth),
      () => '{"a":'.repeat(depth) + old + '}'.repeat(depth),
      () => JSON.stringify(repeated(pick(random, TOKENS), context).toString()),
      () => JSON.stringify(changeOnce(Buffer.from(String(holder[key])), context, TEXT_CHANGES).toString()),
      () => undefined,
    ])();
    holder[key] = replacement && MARK;
    lines[index] =
      lines[index].slice(0, start) + JSON.stringify(root.value).replace(`"${MARK}"`, () => replacement);
    return Buffer.from(lines.join('\n'));
  } catch {
    return bytes;
  }
}

type Change = (bytes: Buffer, at: number, context: Context) => Buffer;

/** These move nothing, as a format of fixed offsets needs. */
const FIELD_CHANGES: Change[] = [
  (bytes, at, { random }) => spliced(bytes, at, 1, Buffer.of((bytes[at] ?? 0) ^ (1 << random(8)))),
  (bytes, at, { random }) => spliced(bytes, at, 1, Buffer.of(random(256))),
  (bytes, at, { random }) => {
    const width = 1 << random(3);
    const word = new Uint8Array(Uint32Array.of(pick(random, WORDS)).buffer, 0, width);
    return spliced(bytes, at - (at % width), width, word);
  },
  (bytes, at, context) => {
    const size = 4 << context.random(11);
    const from = place(bytes, context);
    const unit = bytes.subarray(from - (from % size), from - (from % size) + size);
    const added = context.random(4) === 0 ? repeated(unit, context).subarray(0, bytes.length - at) : unit;
    return spliced(bytes, at - (at % size), added.length, added);
  },
];

const TEXT_CHANGES: Change[] = [
  (bytes, at, { random }) => spliced(bytes, at, random(2), pick(random, TOKENS)),
  (bytes, at, context) => spliced(bytes, at, 0, repeated(pick(context.random, TOKENS), context)),
  (bytes, at, context) =>
    spliced(bytes, at, 0, repeated(bytes.subarray(at, at + 1 + context.random(4)), context)),
  (bytes, at, context) => spliced(bytes, at, 0, repeated(someOf(bytes, context, 48), context)),
  (bytes, at, context) => spliced(bytes, at, 0, someOf(pick(context.random, context.seeds), context, 64)),
  (bytes, at, { random }) => spliced(bytes, at, 1 + random(16), Buffer.of()),
];
const cutOff: Change = (bytes, at) => bytes.subarray(0, at);

export const SHAPES = {
  fields: [...FIELD_CHANGES, ...FIELD_CHANGES, ...FIELD_CHANGES, cutOff],
  stream: [...FIELD_CHANGES, ...TEXT_CHANGES, cutOff],
  text: [...TEXT_CHANGES, FIELD_CHANGES[0], cutOff],
  json: [
    ...TEXT_CHANGES,
    cutOff,
    ...Array<Change>(28).fill((bytes, _at, context) => changeJson(bytes, context)),
  ],
};

function changeOnce(bytes: Buffer, context: Context, changes: Change[]): Buffer {
  return pick(context.random, changes)(bytes, place(bytes, context), context);
}

/** One of the seeds, changed one to four times in the ways that suit its shape. */
export function mutate(shape: keyof typeof SHAPES, context: Context): Buffer {
  let bytes = pick(context.random, context.seeds);
  for (let left = 1 + context.random(4); left > 0; left--) {
    const changed = changeOnce(bytes, context, SHAPES[shape]);
    // Cut in the middle, which keeps whatever closes it.
    const excess = changed.length - context.maxBytes;
    bytes = excess > 0 ? spliced(changed, context.maxBytes >> 1, excess, Buffer.of()) : changed;
  }
  return bytes;
}
