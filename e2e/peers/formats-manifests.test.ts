import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { parseAppImage } from '../../app/formats/app-image.ts';
import { readFlashDump } from '../../app/formats/flash-dump.ts';
import { identify } from '../../app/formats/identify.ts';
import { readNvs } from '../../app/formats/nvs.ts';
import { readOtadata } from '../../app/formats/otadata.ts';
import {
  buildPartitionTable,
  parsePartitionTable,
  STOCK_PARTITIONS,
} from '../../app/formats/partition-table.ts';
import { readSpiffs } from '../../app/formats/spiffs.ts';
import { fixtureNames, readFixture } from './fixtures.ts';

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const byKey = (rows, key) => Object.fromEntries(rows.map((row) => [key(row), row]));

function expectApp(image, expected) {
  if (expected === null) return expect(image).toBeNull();
  expect(image.valid).toBe(expected.valid);
  expect(image.problems).toHaveLength(expected.valid ? 0 : 1);
  if (expected.error) return expect(image.problems[0]).toMatch(/cut off/);
  const { length, chipId, chip, entry, checksumOk, hashOk, segments } = expected;
  expect(image).toMatchObject({ length, chipId, chip, entry, checksumOk, hashOk, segments });
  if (expected.projectName === undefined) return expect(image.descriptor).toBeNull();
  const { projectName: project, version, idfVersion, elfSha256 } = expected;
  expect(image.descriptor).toMatchObject({ project, version, idfVersion, elfSha256 });
  expect(`${image.descriptor.date} ${image.descriptor.time}`).toBe(expected.compileTime);
}

function expectSpiffs(spiffs, { mount, nameLength, files, unreadable = [], listedTwice = [] }) {
  expect(spiffs.state).toBe(mount === 'ok' ? 'formatted' : 'blank');
  expect(spiffs.nameLength).toBe(files.length > 0 ? nameLength : null);
  // The manifest's `files` has the copy that the C library opens; we never give such a file as whole.
  const opened = spiffs.damaged
    .filter(({ damage }) => damage === 'listed-twice')
    .map(({ copies }) => copies[0]);
  const read = [...spiffs.files, ...opened].map(({ path, data, mtime }) => ({
    path,
    size: data.length,
    sha256: sha256(data),
    mtime,
  }));
  expect(read).toHaveLength(files.length);
  expect(byKey(read, ({ path }) => path)).toEqual(byKey(files, ({ path }) => path));

  const damaged = spiffs.damaged.map(({ path, damage, copies }) => [
    path,
    damage,
    copies.map(({ listedSize, data }) => [listedSize, sha256(data)]),
  ]);
  expect(damaged).toEqual([
    ...unreadable.map((file) => [file.path, 'unreadable', [[file.listedSize, file.readableSha256]]]),
    ...listedTwice.map((file) => [
      file.path,
      'listed-twice',
      file.candidates.map((c) => [c.listedSize, c.sha256]),
    ]),
  ]);
  expect(spiffs.problems).toEqual(damaged.map(([path]) => expect.stringContaining(path)));
}

function expectNvs(nvs, { entries }) {
  const asInManifest = (value) =>
    typeof value === 'bigint' ? String(value) : Buffer.isBuffer(value) ? value.toString('hex') : value;
  expect(nvs.entries.map((entry) => ({ ...entry, value: asInManifest(entry.value) }))).toEqual(entries);
  expect(nvs.problems).toEqual([]);
}

function expectOtadata(otadata, { copies, bootSlot, blank }) {
  expect(otadata).toEqual({ copies, bootSlot, selected: !blank, problems: [] });
}

function expectPartitions(bytes, { partitions }) {
  expect(parsePartitionTable(bytes)).toEqual({ valid: true, problems: [], partitions });
  expect(buildPartitionTable(STOCK_PARTITIONS).equals(bytes)).toBe(true);
}

function expectDump(dump, manifest) {
  expect(dump.problems).toEqual([]);
  expect(dump.partitions).toEqual(manifest.partitions);
  expectApp(dump.bootloader, manifest.bootloader);
  expect(dump.apps.map(({ partition }) => partition.name)).toEqual(Object.keys(manifest.apps));
  for (const { partition, image } of dump.apps) expectApp(image, manifest.apps[partition.name]);
  expect(dump.bootApp.partition.name).toBe(`ota_${manifest.otadata.bootSlot}`);
  expectOtadata(dump.otadata, manifest.otadata);
  expectNvs(dump.nvs, manifest.nvs);
  expectSpiffs(dump.spiffs, { ...manifest.spiffs, files: manifest.files });
}

const CASES = [
  [/^app-/, 'app', (bytes, manifest) => expectApp(parseAppImage(bytes), manifest.app)],
  [/^spiffs-/, 'spiffs', (bytes, manifest) => expectSpiffs(readSpiffs(bytes), manifest)],
  [/^nvs-/, 'nvs', (bytes, manifest) => expectNvs(readNvs(bytes), manifest)],
  [/^otadata-/, 'otadata', (bytes, manifest) => expectOtadata(readOtadata(bytes), manifest)],
  [/^partitions-stock$/, 'partition-table', expectPartitions],
  [/^(merged|stock-board)$/, 'flash', (bytes, manifest) => expectDump(readFlashDump(bytes), manifest)],
];

test('every case has a fixture', () => {
  expect(CASES.filter(([pattern]) => !fixtureNames().some((name) => pattern.test(name)))).toEqual([]);
});

test.each(fixtureNames())('%s reads as its manifest says', (name) => {
  const found = CASES.find(([pattern]) => pattern.test(name));
  if (!found) throw new Error(`No case covers the fixture ${name}.`);
  const [, kind, check] = found;
  const { bytes, manifest } = readFixture(name);
  expect(sha256(bytes)).toBe(manifest.imageSha256);
  expect(identify(bytes)).toBe(name.endsWith('-blank') ? 'blank' : kind);
  check(bytes, manifest);
});
