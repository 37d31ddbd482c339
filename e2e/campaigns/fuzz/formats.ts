import assert from 'node:assert';
import { gzipSync } from 'node:zlib';
import { FleetError } from '../../../app/api/errors.ts';
import { inspectFile } from '../../../app/engine/images/inspect.ts';
import { buildAppImage, buildImage, parseAppImage } from '../../../app/formats/app-image.ts';
import { espCrc, md5, SECTOR_SIZE } from '../../../app/formats/bytes.ts';
import { readFlashDump } from '../../../app/formats/flash-dump.ts';
import { encodeFrame, frameDecoder, loaderPacket, words } from '../../../app/formats/loader-frames.ts';
import { ENTRIES_OFFSET, ENTRY_SIZE, entryCrc } from '../../../app/formats/nvs-pages.ts';
import { buildNvs } from '../../../app/formats/nvs-writer.ts';
import { readNvs } from '../../../app/formats/nvs.ts';
import { buildOtadata, readOtadata } from '../../../app/formats/otadata.ts';
import {
  buildPartitionTable,
  hasPartitionRow,
  parsePartitionTable,
  STOCK_PARTITIONS,
} from '../../../app/formats/partition-table.ts';
import { buildSpiffs } from '../../../app/formats/spiffs-writer.ts';
import { readSpiffs, visibleFiles } from '../../../app/formats/spiffs.ts';
import { readFleetDescriptor, writeFleetDescriptor } from '../../../firmware/protocol/image.ts';
import { inPieces, isA, type Target } from './target.ts';

const segments = [{ loadAddress: 0x40378000, data: Buffer.from('code') }];
const ours = writeFleetDescriptor({ protocol: 1, virtualOnly: true }, Buffer.from('1')).subarray(0, 64);
const app = buildAppImage({ project: 'mimiclaw', version: '1.0', afterDescriptor: ours, segments });
const bootloader = buildImage(segments);
const nvs = buildNvs(
  [
    { namespace: 'wifi', key: 'ssid', type: 'string', value: 'Workshop' },
    { namespace: 'wifi', key: 'port', type: 'u16', value: 8080 },
    { namespace: 'tg', key: 'offset', type: 'i64', value: 7n },
    { namespace: 'phy', key: 'data', type: 'blob', value: Buffer.alloc(4200, 0xff) },
  ],
  3 * SECTOR_SIZE,
);
const files = [0, 20, 600, 24_000].map((size) => ({
  path: `memory/${size}.md`,
  data: Buffer.alloc(size, 0xff),
  mtime: 1,
}));
const spiffs = ([32, 64] as const).map((nameLength) => buildSpiffs(files, 12 * SECTOR_SIZE, nameLength));

/** Stock's partitions, shrunk. */
function smallDump() {
  const contents = { nvs, otadata: buildOtadata(1), ota_0: app, ota_1: app, spiffs: spiffs[1] };
  const flash = Buffer.alloc(0x1e000, 0xff);
  let offset = 0x9000;
  const rows = STOCK_PARTITIONS.filter(({ name }) => name in contents).map((row) => {
    const size = Math.ceil(contents[row.name].length / SECTOR_SIZE) * SECTOR_SIZE;
    flash.set(contents[row.name], offset);
    return { ...row, size, offset: (offset += size) - size };
  });
  flash.set(bootloader);
  flash.set(buildPartitionTable(rows), 0x8000);
  return flash;
}

/** Checksums would turn nearly every change away at the door, so each is also read with them mended. */
const alsoSealed = (seal: (bytes: Buffer) => void, read: (bytes: Buffer) => unknown) => (input: Buffer) => {
  const sealed = Buffer.from(input);
  seal(sealed);
  [input, sealed].forEach((bytes) => read(bytes));
};

function sealTable(table: Buffer) {
  let end = 0;
  while (hasPartitionRow(table.subarray(end))) end += 32;
  if (end + 32 <= table.length) table.set(md5(table.subarray(0, end)), end + 16);
}

function sealNvs(bytes: Buffer) {
  for (let start = 0; start + SECTOR_SIZE <= bytes.length; start += SECTOR_SIZE) {
    const page = bytes.subarray(start, start + SECTOR_SIZE);
    page.writeUInt32LE(espCrc(page.subarray(4, 28)), 28);
    for (let at = ENTRIES_OFFSET; at < SECTOR_SIZE; at += ENTRY_SIZE * (page[at + 2] || 1)) {
      const entry = page.subarray(at);
      const data = entry.subarray(
        ENTRY_SIZE,
        Math.min(entry[2] * ENTRY_SIZE, ENTRY_SIZE + entry.readUInt16LE(24)),
      );
      if (entry[1] > 0x20 && entry[1] < 0x48) entry.writeUInt32LE(espCrc(data), 28);
      entry.writeUInt32LE(entryCrc(entry), 4);
    }
  }
}

const sizeOf = (parts: { length: number }[]) => parts.reduce((sum, { length }) => sum + length, 0);

export const FORMATS: Record<string, Target> = {
  'ESP image': {
    shape: 'fields',
    seeds: [app, bootloader],
    run: (input) => assert((parseAppImage(input).length ?? 0) <= input.length),
  },
  'firmware descriptor': { shape: 'fields', seeds: [app], run: readFleetDescriptor },
  'partition table': {
    shape: 'fields',
    seeds: [buildPartitionTable(STOCK_PARTITIONS)],
    run: alsoSealed(sealTable, parsePartitionTable),
  },
  otadata: {
    shape: 'fields',
    seeds: [buildOtadata(0), buildOtadata(1)],
    run: alsoSealed(
      (bytes) => bytes.length >= 32 && bytes.writeUInt32LE(espCrc(bytes.subarray(0, 4)), 28),
      (bytes) => assert([0, 1].includes(readOtadata(bytes).bootSlot)),
    ),
  },
  NVS: {
    shape: 'fields',
    seeds: [nvs],
    cost: 2,
    run: alsoSealed(sealNvs, (bytes) =>
      assert(
        sizeOf(readNvs(bytes).entries.flatMap(({ type, value }) => (type === 'blob' ? [value] : []))) <=
          bytes.length,
      ),
    ),
  },
  SPIFFS: {
    shape: 'fields',
    seeds: spiffs,
    cost: 2,
    run: (input) =>
      assert(sizeOf(visibleFiles(readSpiffs(input)).map(({ data }) => data)) <= 4 * input.length),
  },
  'flash dump': {
    shape: 'fields',
    seeds: [smallDump()],
    cost: 4,
    run: alsoSealed((bytes) => sealTable(bytes.subarray(0x8000)), readFlashDump),
  },
  'kind of file, and gzip': {
    shape: 'fields',
    seeds: [app, nvs, spiffs[0], buildOtadata(0), smallDump(), gzipSync(app), gzipSync(smallDump())],
    cost: 4,
    run: inspectFile,
    refuses: isA(FleetError),
  },
  'loader frames': {
    shape: 'stream',
    seeds: [
      Buffer.concat([words(0xc0db, 0xdcdd), loaderPacket('reply', 8, 0xdb, words(0xc0))].map(encodeFrame)),
    ],
    run(input) {
      const frames = [...inPieces(input)].flatMap(frameDecoder());
      assert(sizeOf(frames) <= input.length);
      if (input.length > 0) assert(frameDecoder()(encodeFrame(input))[0].equals(input));
    },
  },
};
