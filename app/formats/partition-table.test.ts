import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildPartitionTable, parsePartitionTable, STOCK_PARTITIONS } from './partition-table.ts';

const seeded = { seed: 2, numRuns: 200 };
const row = fc.record({
  name: fc.stringMatching(/^[a-z_0-9]{1,15}$/),
  type: fc.nat(254),
  subtype: fc.nat(254),
  size: fc.integer({ min: 1, max: 0x10000 }),
  encrypted: fc.boolean(),
  readonly: fc.boolean(),
});
const table = fc
  .array(row, { minLength: 1, maxLength: 94 })
  .map((rows) => rows.map((partition, index) => ({ ...partition, offset: (index + 1) * 0x10000 })));

test('a built table reads back', async () => {
  await fc.assert(
    fc.property(table, (partitions) => {
      expect(parsePartitionTable(buildPartitionTable(partitions))).toEqual({
        valid: true,
        problems: [],
        partitions,
      });
    }),
    seeded,
  );
});

test('a changed bit in any row is noticed', async () => {
  await fc.assert(
    fc.property(table, fc.nat(), fc.nat(7), (partitions, at, bit) => {
      const bytes = buildPartitionTable(partitions);
      bytes[at % (partitions.length * 32)] ^= 1 << bit;
      expect(parsePartitionTable(bytes).valid).toBe(false);
    }),
    seeded,
  );
});

test('a table that is cut off keeps its first rows', () => {
  expect(parsePartitionTable(buildPartitionTable(STOCK_PARTITIONS).subarray(0, 70))).toEqual({
    valid: false,
    problems: ['The partition table is cut off.'],
    partitions: STOCK_PARTITIONS.slice(0, 2),
  });
});

test('overlapping partitions are named', () => {
  const [nvs, otadata] = STOCK_PARTITIONS;
  const { problems } = parsePartitionTable(buildPartitionTable([{ ...nvs, size: 0x7000 }, otadata]));
  expect(problems).toEqual(['Partitions nvs and otadata overlap at 0xf000.']);
});
