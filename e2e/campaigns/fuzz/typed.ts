import assert from 'node:assert';
import Sqlite from 'better-sqlite3';
import { InvalidArgumentError } from 'commander';
import { unzipSync, zipSync } from 'fflate';
import writeXlsx from 'write-excel-file/node';
import { filesToFlash, FLASHER_ARGS, readBuildFolder } from '../../../app/api/build-folder.ts';
import { FleetError } from '../../../app/api/errors.ts';
import { NAMES_FILE } from '../../../app/api/plain-folder.ts';
import { parseHours } from '../../../app/api/rollouts.ts';
import { readAssignments } from '../../../app/cli/settings.ts';
import { parseInterval, parseSpan } from '../../../app/cli/time.ts';
import { SourceMaps } from '../../../app/engine/crashes/source-maps.ts';
import { parseRange } from '../../../app/engine/discovery/address-range.ts';
import { parseAddress } from '../../../app/engine/discovery/address.ts';
import { Member } from '../../../app/engine/fleet/member.ts';
import { nameProblem } from '../../../app/engine/fleet/names.ts';
import { blankRecord } from '../../../app/engine/fleet/record.ts';
import { Selection } from '../../../app/engine/fleet/selection.ts';
import { changeTags } from '../../../app/engine/fleet/tags.ts';
import { fromPlainFiles } from '../../../app/engine/memory/plain-files.ts';
import { readRoster } from '../../../app/engine/roster/roster-file.ts';
import { matchExpression, parseQuery } from '../../../app/engine/search/query.ts';
import { snippetOf } from '../../../app/engine/search/snippet.ts';
import { cleanValues } from '../../../app/engine/setup/values.ts';
import { isA, ofText, type Target } from './target.ts';

const refuses = isA(FleetError);

const member = new Member({ ...blankRecord('020000000001'), name: 'desk', tags: ['lab'] }, true);
const selection = new Selection({
  all: () => [member],
  find: (id) => (id === member.id ? member : undefined),
  until: async () => true,
} as never);

const index = new Sqlite(':memory:').exec('CREATE VIRTUAL TABLE words USING fts5(terms, tokenize = ascii)');
const search = index.prepare('SELECT 1 FROM words WHERE words MATCH ?');

const ROSTER =
  'name,tags,ssid,overrides\n"Desk 1",lab;a, "Net" ,llm.model=x; timezone=UTC\nDesk 2,,,\nTotal,,,\n';
const cells = [
  ['name', 'tags'],
  ['Desk', 'lab'],
  [{ value: 7, format: '000' }, true],
];
const workbook = unzipSync(await writeXlsx(cells as never).toBuffer());
const workbookPart = (name: string): Target => ({
  shape: 'text',
  seeds: [workbook[name]],
  cost: 4,
  run: (input) => readRoster(Buffer.from(zipSync({ ...workbook, [name]: input }, { level: 0 }))),
  refuses,
});

const bundleHash = 'ab'.repeat(16);
const MAP = {
  version: 3,
  bundleHash,
  mappings: 'AAAA,EAAEA;AACA',
  names: ['a'],
  sources: ['a.ts'],
  sourcesContent: ['a();\nb();'],
};
const STACK = 'Error: no\n    at run (bundle.js:1:3)\n    at <eval> (bundle.js:2:1)\n0x42001234:0x3fca0000';
const [soundMaps, changedMaps] = ['sound', 'changed'].map((name) => new SourceMaps(name));
await soundMaps.add(JSON.stringify(MAP));

const part = { offset: '0x20000', file: 'app.bin' };

/** What people type, and the files that they bring. */
export const TYPED: Record<string, Target> = {
  selectors: ofText(
    ['desk,tag:lab, 02:00:00:00:00:01,all'],
    (selector) =>
      selection.select({ selector, scope: 'adopted', until: 'known' } as never, AbortSignal.abort()),
    { refuses },
  ),
  'names and tags': ofText(
    ['Desk 1', 'tag:Ｌａｂ'],
    (text) => [nameProblem(text, [member]), changeTags([], [text], [text])],
    { refuses },
  ),
  addresses: ofText(
    ['192.168.1.40:18790', 'ws://mimi.local/', '[::1]:80'],
    (text) => assert.equal(parseAddress(parseAddress(text)), parseAddress(text)),
    { refuses },
  ),
  'address ranges': ofText(
    ['192.168.1.0/28', '10.0.0.10-60', '10.0.0.250 – 10.0.1.6', '10.0.0.*'],
    parseRange,
    { refuses },
  ),
  times: ofText(
    ['2026-03-18 14:05', '2026-03-18T14:05:09.5+08:00', '2026-12-31'],
    (text) => assert(parseSpan(text).first <= parseSpan(text).last),
    { refuses: isA(InvalidArgumentError) },
  ),
  intervals: ofText(['90s', '2 h'], parseInterval, { refuses: isA(InvalidArgumentError) }),
  hours: ofText(['22:00-06.30', '1–5'], parseHours),
  'KEY=VALUE': ofText(
    ['llm.model=x y=@@z'],
    // A lone @ would read the file that follows it.
    (text) => readAssignments(text.replaceAll('=@', '=@@').split(' ')),
    { refuses },
  ),
  'time zone names': ofText(['Europe/Berlin', 'CST-8'], (timezone) => cleanValues({ timezone }), {
    refuses,
    cost: 4,
  }),
  'search queries': ofText(['tea "green tea" 内存不足 café*'], (text) => {
    const phrases = parseQuery(text);
    if (phrases.length > 0) search.all(matchExpression(phrases, [member.id]));
  }),
  'search snippets': ofText(
    ['A line\nof green tea, and 内存不足 too'],
    (text) => snippetOf(text, parseQuery('"green tea" 内存')),
    { cost: 2 },
  ),
  'roster CSV': {
    shape: 'text',
    seeds: [ROSTER, ROSTER.replaceAll(',', '\t')],
    cost: 4,
    run: readRoster,
    refuses,
  },
  'roster workbook': { shape: 'fields', seeds: [zipSync(workbook)], cost: 4, run: readRoster, refuses },
  'roster sheet': workbookPart('xl/worksheets/sheet1.xml'),
  'roster styles': workbookPart('xl/styles.xml'),
  'stack traces': ofText([STACK], (stack) => soundMaps.trace(stack, bundleHash), { cost: 4 }),
  'source maps': {
    shape: 'json',
    seeds: [MAP],
    cost: 4,
    run: async (input) => changedMaps.trace(STACK, await changedMaps.add(input.toString())),
    refuses,
  },
  'flasher_args.json': {
    cost: 4,
    shape: 'json',
    seeds: [{ app: part, bootloader: part, 'partition-table': part, flash_files: { '0x0': 'a/b.bin' } }],
    async run(input) {
      const read = async (path: string) => (
        assert(!path.split('/').includes('..')),
        input.toString('base64')
      );
      await filesToFlash([FLASHER_ARGS], read);
      await readBuildFolder(read);
    },
    refuses,
  },
  "an export's list of names": {
    shape: 'json',
    seeds: [[{ name: 'a_.md', path: 'a?.md' }]],
    run: (input) =>
      fromPlainFiles([
        { name: NAMES_FILE, data: input.toString('base64') },
        { name: 'a_.md', data: '' },
      ]),
    refuses,
  },
};
