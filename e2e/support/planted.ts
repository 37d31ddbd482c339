import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { constants, gunzipSync, inflateRawSync, inflateSync } from 'node:zlib';

/** Where to look, by the name that a find is reported under. */
export type Places = Record<string, Uint8Array | string>;

const MAX_LAYERS = 3;
/** What a stream gives before it ends or breaks still counts. */
const LENIENT = { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: 64 << 20 };

/** `name in place`, for each planted text that a place holds in any spelling, under up to three layers of packing. */
export function findPlanted(planted: Record<string, string>, places: Places): string[] {
  const needles = Object.entries(planted).map(([name, text]) => ({ name, forms: spellings(text) }));
  return Object.entries(places).flatMap(([place, content]) => {
    // Search indexes keep words in lower case.
    const texts = layers(Buffer.from(content), MAX_LAYERS).map((bytes) => fold(bytes));
    return needles
      .filter(({ forms }) => forms.some((form) => texts.some((text) => text.includes(form))))
      .map(({ name }) => `${name} in ${place}`);
  });
}

/** Every file, as it is at this moment. One that goes meanwhile is left out. */
export function filesIn(folder: string): Places {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(
    paths.flatMap((path) => {
      try {
        return [[relative(folder, path), readFileSync(path)]];
      } catch (error) {
        if (error.code === 'ENOENT') return [];
        throw error;
      }
    }),
  );
}

const fold = (bytes: Buffer) => bytes.toString('latin1').toLowerCase();

function spellings(text: string): string[] {
  const wide = Buffer.from(text, 'utf16le');
  // Without its last byte, UTF-16 of ASCII is found in either byte order.
  const encodings = [Buffer.from(text), wide.subarray(0, -1), Buffer.from(wide).swap16()];
  const quoted = [encodeURIComponent(text), JSON.stringify(text).slice(1, -1), encodings[0].join(',')];
  return [...encodings, ...encodings.flatMap(asText), ...quoted].map((form) => fold(Buffer.from(form)));
}

/** Base64 depends on where a text starts within three bytes, and its ends on the neighbours. */
function asText(bytes: Buffer): string[] {
  const shifted = [0, 1, 2].map((skip) => bytes.subarray(skip, bytes.length - ((bytes.length - skip) % 3)));
  return [
    bytes.toString('hex'),
    ...shifted.flatMap((part) => [part.toString('base64'), part.toString('base64url')]),
  ];
}

function layers(bytes: Buffer, depth: number): Buffer[] {
  if (depth === 0) return [bytes];
  const text = bytes.toString('latin1');
  const inside: Buffer[] = [];
  const unpack = (start: RegExp, open: (from: Buffer) => Buffer) => {
    for (const { index } of text.matchAll(start)) {
      try {
        inside.push(open(bytes.subarray(index)));
      } catch {
        // The bytes only looked like the start of a stream.
      }
    }
  };
  /* eslint-disable no-control-regex -- These are the formats' first bytes. */
  unpack(/\x1f\x8b\x08\x00/g, (from) => inflateRawSync(from.subarray(10), LENIENT));
  unpack(/\x1f\x8b\x08[\x01-\x1f]/g, (from) => gunzipSync(from, LENIENT));
  unpack(/\x78[\x01\x5e\x9c\xda]/g, (from) => inflateSync(from, LENIENT));
  unpack(/PK\x03\x04/g, (from) =>
    inflateRawSync(from.subarray(30 + from.readUInt16LE(26) + from.readUInt16LE(28)), LENIENT),
  );
  /* eslint-enable no-control-regex */
  // Base64 of gzip, zlib or zip.
  for (const [packed] of text.matchAll(/(?:H4sI|e[AFJN]|UEsD)[\w+/-]{20,}/g))
    inside.push(Buffer.from(packed, 'base64'));
  return [bytes, ...inside.flatMap((inner) => layers(inner, depth - 1))];
}
