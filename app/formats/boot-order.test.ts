import { expect, test } from 'vitest';
import { readBootOrder } from './boot-order.ts';
import { buildOtadata } from './otadata.ts';
import { STOCK_PARTITIONS, stockPartition } from './partition-table.ts';

const extra = (name, subtype) => ({ ...stockPartition('ota_0'), name, subtype });
const PARTITIONS = [extra('test', 0x20), ...STOCK_PARTITIONS, extra('factory', 0)];

test.each([
  [null, 'factory ota_0 ota_1 test'],
  [1, 'ota_1 factory ota_0 test'],
  [2, 'ota_0 factory ota_1 test'],
])('after update number %s, a factory or test app does not count among the slots', (update, order) => {
  const flash = Buffer.alloc(0x11000, 0xff);
  if (update !== null) flash.set(buildOtadata(update), stockPartition('otadata').offset);
  expect(
    readBootOrder(flash, PARTITIONS)
      .slots.map(({ name }) => name)
      .join(' '),
  ).toBe(order);
});
