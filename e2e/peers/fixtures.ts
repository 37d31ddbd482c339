import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';

const FOLDER = resolve(
  import.meta.dirname,
  '../..',
  process.env.MIMIFLEET_FIXTURES ?? '../shared/fixtures/flash',
);
const SUFFIX = '.bin.gz';

function existing(path: string) {
  if (existsSync(path)) return path;
  throw new Error(`${path} is missing. Set MIMIFLEET_FIXTURES to the folder of flash fixtures.`);
}

export function fixtureNames() {
  return readdirSync(existing(FOLDER))
    .filter((file) => file.endsWith(SUFFIX))
    .map((file) => file.slice(0, -SUFFIX.length));
}

/** The path of the gzipped image. */
export function fixturePath(name: string) {
  return existing(join(FOLDER, name + SUFFIX));
}

/** The image, unpacked, and what outside programs read from it. */
export function readFixture(name: string) {
  return {
    bytes: gunzipSync(readFileSync(fixturePath(name))),
    manifest: JSON.parse(readFileSync(existing(join(FOLDER, `${name}.json`)), 'utf8')),
  };
}
