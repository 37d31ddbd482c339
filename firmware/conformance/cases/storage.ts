import type { Host } from '../../core/host.ts';
import { MAX_CHUNK_BYTES, MAX_PATH_BYTES } from '../../protocol/constants.ts';
import type { Case } from '../rig.ts';
import { equal, fails, holds, pattern, sameBytes } from '../check.ts';
import { ABC_SHA256 } from './data.ts';

const FOLDER = 'conformance/';
const [FIRST, SECOND] = [`${FOLDER}a.bin`, `${FOLDER}记忆.md`];
const NAMESPACE = 'conformance';
const KEY = 'fifteen_letters';

function ownFiles({ files }: Host): { path: string; size: number }[] {
  return files.list().filter(({ path }) => path.startsWith(FOLDER));
}

/** A case that starts without files or settings of the suite's, and leaves none. */
function tidyCase(name: string, run: (host: Host) => void): Case {
  const tidy = (host: Host): void => {
    for (const { path } of ownFiles(host)) host.files.remove(path);
    host.settings.erase(NAMESPACE, KEY);
  };
  return {
    name,
    run({ host }) {
      tidy(host);
      try {
        run(host);
      } finally {
        tidy(host);
      }
    },
  };
}

export const storageCases: Case[] = [
  tidyCase('a file is appended to, and read in any range', ({ files }) => {
    const bytes = pattern(MAX_CHUNK_BYTES + 1000);
    files.append(FIRST, bytes.subarray(0, 1000));
    files.append(FIRST, bytes.subarray(1000));
    sameBytes(files.read(FIRST, 0, MAX_CHUNK_BYTES), bytes.subarray(0, MAX_CHUNK_BYTES));
    sameBytes(files.read(FIRST, bytes.length - 10, 100), bytes.subarray(-10));
    equal(
      [files.read(FIRST, bytes.length, 10).length, files.read(FIRST, bytes.length + 5, 10).length],
      [0, 0],
    );
  }),
  tidyCase('the host keeps its own copy of bytes', ({ files }) => {
    const bytes = Uint8Array.of(1, 2, 3);
    files.append(FIRST, bytes);
    bytes.fill(0);
    files.read(FIRST, 0, 3).fill(0);
    equal(files.read(FIRST, 0, 3), Uint8Array.of(1, 2, 3));
  }),
  tidyCase('an empty file with a Chinese name is listed', (host) => {
    host.files.append(SECOND, new Uint8Array(0));
    equal(ownFiles(host), [{ path: SECOND, size: 0 }]);
  }),
  tidyCase('a missing file is not found', ({ files }) => {
    fails('not-found', () => files.read(FIRST, 0, 1));
    fails('not-found', () => files.sha256(FIRST, 0));
    fails('not-found', () => files.remove(FIRST));
    fails('not-found', () => files.rename(FIRST, SECOND));
  }),
  tidyCase('rename moves a file, but never onto another', (host) => {
    const { files } = host;
    files.append(FIRST, pattern(3));
    files.append(SECOND, pattern(5));
    fails('exists', () => files.rename(FIRST, SECOND));
    equal(files.read(SECOND, 0, 9), pattern(5));
    files.remove(SECOND);
    files.rename(FIRST, SECOND);
    equal(ownFiles(host), [{ path: SECOND, size: 3 }]);
  }),
  tidyCase('a name is limited in bytes, and never cut', (host) => {
    const longest = FOLDER.padEnd(MAX_PATH_BYTES, 'n');
    host.files.append(longest, pattern(1));
    fails('invalid', () => host.files.append(`${longest}n`, pattern(1)));
    fails('invalid', () => host.files.append(FOLDER + '记'.repeat(17), pattern(1)));
    equal(ownFiles(host), [{ path: longest, size: 1 }]);
  }),
  tidyCase('a hash covers the start of a file', ({ files, utf8, codec }) => {
    files.append(FIRST, utf8.encode('abcdef'));
    equal(files.sha256(FIRST, 3), ABC_SHA256);
    files.append(SECOND, pattern(20_000));
    equal(files.sha256(SECOND, 20_000), codec.sha256(pattern(20_000)));
  }),
  tidyCase('usage follows the files', ({ files }) => {
    const before = files.usage();
    files.append(FIRST, pattern(20_000));
    const taken = files.usage().usedBytes - before.usedBytes;
    holds(taken >= 20_000 && taken < 24_000, `about 20,000 bytes are taken, not ${taken}`);
    holds(before.totalBytes > before.usedBytes, 'there is room');
    files.remove(FIRST);
    equal(files.usage(), before);
  }),
  tidyCase('a string setting is stored, replaced and erased', ({ settings }) => {
    equal(settings.get(NAMESPACE, KEY, 'string'), null);
    for (const value of ['你好 😀', '', 'x'.repeat(3999)]) {
      settings.set(NAMESPACE, KEY, 'string', value);
      equal(settings.get(NAMESPACE, KEY, 'string'), value);
    }
    settings.erase(NAMESPACE, KEY);
    settings.erase(NAMESPACE, KEY);
    equal(settings.get(NAMESPACE, KEY, 'string'), null);
  }),
  tidyCase('integer settings keep every digit, and their type', ({ settings }) => {
    for (const [type, value] of [
      ['u16', '65535'],
      ['i64', '9007199254740993'],
      ['i64', '-9223372036854775808'],
    ] as const) {
      settings.erase(NAMESPACE, KEY);
      settings.set(NAMESPACE, KEY, type, value);
      equal([settings.get(NAMESPACE, KEY, type), settings.get(NAMESPACE, KEY, 'string')], [value, null]);
    }
  }),
  tidyCase('a setting past a limit is refused, and the old value stays', ({ settings }) => {
    settings.set(NAMESPACE, KEY, 'string', 'kept');
    fails('invalid', () => settings.set(NAMESPACE, `${KEY}x`, 'string', 'a'));
    fails('invalid', () => settings.set(NAMESPACE, KEY, 'string', 'x'.repeat(4000)));
    fails('invalid', () => settings.set(NAMESPACE, KEY, 'u16', '65536'));
    fails('invalid', () => settings.set(NAMESPACE, KEY, 'i64', 'twelve'));
    equal(settings.get(NAMESPACE, KEY, 'string'), 'kept');
  }),
];
