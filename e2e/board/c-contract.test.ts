import { globSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { STOCK_PARTITIONS } from '../../app/formats/partition-table.ts';
import * as constants from '../../firmware/protocol/constants.ts';
import { PROJECT_NAME } from '../../firmware/protocol/image.ts';

const read = (path: string) => readFileSync(new URL(`../../firmware/esp32/${path}`, import.meta.url), 'utf8');

test("the C host's constants are the protocol's", () => {
  const defined = Array.from(read('main/contract.h').matchAll(/^#define (\w+) (.+)$/gm));
  const values = Object.fromEntries(defined.map(([, name, value]) => [name, JSON.parse(value)]));
  expect(defined).toHaveLength(8);
  expect({ ...constants, PROJECT_NAME, SERVICE_NAME: constants.SERVICE_TYPE.split('.')[0] }).toMatchObject(
    values,
  );
  expect(read('CMakeLists.txt')).toContain(`project(${PROJECT_NAME})`);
});

test("the partition table is stock's", () => {
  const rows = read('partitions.csv')
    .match(/^\w.*/gm)!
    .map((row) => row.split(/, */));
  const table = rows.map(([name, , , offset, size]) => ({
    name,
    offset: Number(offset),
    size: Number(size),
  }));
  expect(STOCK_PARTITIONS).toMatchObject(table);
});

test('the C host has every call of Host, with as many arguments', () => {
  const host = /^export interface Host \{[^]*?^\}/m.exec(read('../core/host.ts'))![0];
  const declared = [...host.matchAll(/^ {2}(\w+): \{$([^]*?)^ {2}\};/gm)].flatMap(([, group, body]) =>
    Array.from(
      body.matchAll(/^ {4}(\w+)\((.*?)\):/gm),
      ([, name, list]) => `${group}.${name}/${list.split(':').length - 1}`,
    ),
  );
  const sources = globSync('firmware/esp32/main/**/*.c').map((path) => readFileSync(path, 'utf8'));
  const defined = [...sources.join('').matchAll(/call_t (\w+)_calls\[\] = \{([^;]*)/g)].flatMap(
    ([, group, rows]) =>
      Array.from(
        rows.matchAll(/\{"(\w+)", "(\w*)"/g),
        ([, name, kinds]) => `${group}.${name}/${kinds.length}`,
      ),
  );
  expect(defined.sort()).toEqual([...declared, 'utf8.decode/1', 'utf8.encode/1'].sort());
});
