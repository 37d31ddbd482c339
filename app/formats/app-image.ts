import { hash } from 'node:crypto';
import { asBuffer, readText, textField } from './bytes.ts';

export const ESP32_S3_CHIP_ID = 9;

const CHIP_NAMES = new Map([
  [0, 'ESP32'],
  [2, 'ESP32-S2'],
  [5, 'ESP32-C3'],
  [ESP32_S3_CHIP_ID, 'ESP32-S3'],
  [12, 'ESP32-C2'],
  [13, 'ESP32-C6'],
  [16, 'ESP32-H2'],
  [18, 'ESP32-P4'],
  [20, 'ESP32-C61'],
  [23, 'ESP32-C5'],
]);

const IMAGE_MAGIC = 0xe9;
const HEADER_SIZE = 24;
const SEGMENT_HEADER_SIZE = 8;
const MAX_SEGMENTS = 16;
const CHECKSUM_SEED = 0xef;
const DIGEST_SIZE = 32;
const DESCRIPTOR_MAGIC = 0xabcd5432;
const DESCRIPTOR_OFFSET = HEADER_SIZE + SEGMENT_HEADER_SIZE;
const DESCRIPTOR_SIZE = 256;
/** As much of an app as `readAppDescriptor` needs. */
export const APP_HEAD_SIZE = DESCRIPTOR_OFFSET + DESCRIPTOR_SIZE;
/** Where the ESP32-S3 maps an app's first segment: its constants, which begin with the descriptor. */
const CONSTANTS_ADDRESS = 0x3c000000 + DESCRIPTOR_OFFSET;

export interface AppDescriptor {
  project: string;
  version: string;
  time: string;
  date: string;
  idfVersion: string;
  elfSha256: string;
}

export interface AppImage {
  valid: boolean;
  problems: string[];
  /** Null, like `chip` and `entry`, if the bytes do not begin with an image header. */
  chipId: number | null;
  chip: string | null;
  entry: number | null;
  segments: { loadAddress: number; length: number; headerOffset: number }[];
  /** Where the image ends, digest included; a slot's padding or a signature may follow. Null if it is cut off. */
  length: number | null;
  checksumOk: boolean;
  /** False too when the image carries no digest, which alone does not make it invalid. */
  hashOk: boolean;
  /** The appended SHA-256 in hex, as stored. */
  digest: string | null;
  /** A bootloader has none. */
  descriptor: AppDescriptor | null;
}

export interface Segment {
  loadAddress: number;
  data: Uint8Array;
}

export interface AppContent {
  project: string;
  version: string;
  /** Placed directly after the app descriptor, at file offset 0x120. */
  afterDescriptor?: Uint8Array;
  /** These follow the segment that holds the descriptor. */
  segments?: Segment[];
  chipId?: number;
}

export function hasImageHeader(bytes: Uint8Array): boolean {
  const segments = bytes[1] ?? 0;
  return bytes.length >= HEADER_SIZE && bytes[0] === IMAGE_MAGIC && segments > 0 && segments <= MAX_SEGMENTS;
}

export function readAppDescriptor(input: Uint8Array): AppDescriptor | null {
  const bytes = asBuffer(input).subarray(DESCRIPTOR_OFFSET, APP_HEAD_SIZE);
  if (bytes.length < DESCRIPTOR_SIZE || bytes.readUInt32LE(0) !== DESCRIPTOR_MAGIC) return null;
  return {
    version: readText(bytes, 16, 32),
    project: readText(bytes, 48, 32),
    time: readText(bytes, 80, 16),
    date: readText(bytes, 96, 16),
    idfVersion: readText(bytes, 112, 32),
    elfSha256: bytes.toString('hex', 144, 176),
  };
}

/** Reads an app or a bootloader. Never throws: damage is listed in `problems`, beside what could be read. */
export function parseAppImage(input: Uint8Array): AppImage {
  const bytes = asBuffer(input);
  const image: AppImage = {
    valid: false,
    problems: [],
    chipId: null,
    chip: null,
    entry: null,
    segments: [],
    length: null,
    checksumOk: false,
    hashOk: false,
    digest: null,
    descriptor: null,
  };
  if (!hasImageHeader(bytes)) return { ...image, problems: ['It does not begin with an ESP image header.'] };

  image.chipId = bytes.readUInt16LE(12);
  image.chip = CHIP_NAMES.get(image.chipId) ?? `unknown chip ${image.chipId}`;
  image.entry = bytes.readUInt32LE(4);
  image.descriptor = readAppDescriptor(bytes);
  const cutOff = (place: string): AppImage => ({
    ...image,
    problems: [`The image is cut off: it ends after ${bytes.length} bytes, ${place}.`],
  });

  const count = bytes.readUInt8(1);
  let offset = HEADER_SIZE;
  let checksum = CHECKSUM_SEED;
  for (let number = 1; number <= count; number++) {
    const start = offset + SEGMENT_HEADER_SIZE;
    if (start > bytes.length) return cutOff(`before segment ${number} of ${count}`);
    const length = bytes.readUInt32LE(offset + 4);
    if (start + length > bytes.length) return cutOff(`inside segment ${number} of ${count}`);
    image.segments.push({ loadAddress: bytes.readUInt32LE(offset), length, headerOffset: offset });
    offset = start + length;
    checksum ^= xorOf(bytes.subarray(start, offset));
  }

  const bodyEnd = paddedEnd(offset);
  const hasDigest = bytes[23] !== 0;
  const end = bodyEnd + (hasDigest ? DIGEST_SIZE : 0);
  if (end > bytes.length) return cutOff(`${end - bytes.length} short of its end`);
  image.length = end;
  image.checksumOk = bytes[bodyEnd - 1] === checksum;
  if (hasDigest) {
    image.digest = bytes.toString('hex', bodyEnd, end);
    image.hashOk = sha256(bytes.subarray(0, bodyEnd)).toString('hex') === image.digest;
  }
  const wrong = [
    ...(image.checksumOk ? [] : ['checksum']),
    ...(hasDigest && !image.hashOk ? ['SHA-256'] : []),
  ];
  if (wrong.length > 0) {
    image.problems.push(`The image is damaged: its content does not match its ${wrong.join(' or its ')}.`);
  }
  return { ...image, valid: wrong.length === 0 };
}

/** Equal content gives equal bytes: no build time is recorded. */
export function buildAppImage({
  project,
  version,
  afterDescriptor = new Uint8Array(),
  segments = [],
  chipId,
}: AppContent): Buffer {
  const descriptor = Buffer.alloc(DESCRIPTOR_SIZE);
  descriptor.writeUInt32LE(DESCRIPTOR_MAGIC);
  descriptor.set(textField(version, 32, 'version'), 16);
  descriptor.set(textField(project, 32, 'project name'), 48);
  const constants = { loadAddress: CONSTANTS_ADDRESS, data: Buffer.concat([descriptor, afterDescriptor]) };
  return buildImage([constants, ...segments], chipId);
}

/** An image without an app descriptor, as a bootloader is. Its entry point is the start of the last segment. */
export function buildImage(segments: Segment[], chipId = ESP32_S3_CHIP_ID): Buffer {
  const last = segments.at(-1);
  if (!last || segments.length > MAX_SEGMENTS) {
    throw new RangeError(`An image holds 1 to ${MAX_SEGMENTS} segments.`);
  }
  const header = Buffer.alloc(HEADER_SIZE);
  header.set([IMAGE_MAGIC, segments.length, 0x02, 0x4f]); // DIO; 16 MB at 80 MHz
  header.writeUInt32LE(last.loadAddress, 4);
  header.writeUInt8(0xee, 8); // No write-protect pin
  header.writeUInt16LE(chipId, 12);
  header.writeUInt16LE(0xffff, 17); // Any chip revision
  header.writeUInt8(1, 23); // A digest follows

  const content = Buffer.concat([header, ...segments.map(encodeSegment)]);
  const body = Buffer.concat([content], paddedEnd(content.length));
  body[body.length - 1] = segments.reduce((sum, { data }) => sum ^ xorOf(data), CHECKSUM_SEED);
  return Buffer.concat([body, sha256(body)]);
}

function encodeSegment({ loadAddress, data }: Segment): Buffer {
  // The bootloader refuses a segment that is not whole words.
  const length = Math.ceil(data.length / 4) * 4;
  const bytes = Buffer.alloc(SEGMENT_HEADER_SIZE + length);
  bytes.writeUInt32LE(loadAddress, 0);
  bytes.writeUInt32LE(length, 4);
  bytes.set(data, SEGMENT_HEADER_SIZE);
  return bytes;
}

/** The checksum is the last byte of a 16-byte unit. */
function paddedEnd(segmentsEnd: number): number {
  return (Math.floor(segmentsEnd / 16) + 1) * 16;
}

export function xorOf(bytes: Uint8Array): number {
  let sum = 0;
  for (let index = 0; index < bytes.length; index++) sum ^= bytes[index] ?? 0;
  return sum;
}

function sha256(bytes: Uint8Array): Buffer {
  return hash('sha256', bytes, 'buffer');
}
