import type { Answer } from 'dns-packet';
import { expect, test } from 'vitest';
import { Newcomers } from './newcomers.ts';
import { SERVICE_NAME, ServiceRecords } from './service-records.ts';

const idOf = (number: number) => String(number).padStart(12, '0');

test('many addresses of a host that many boards name do not multiply', () => {
  const records = new ServiceRecords();
  for (let board = 0; board < 1000; board++) {
    const name = `${board}.${SERVICE_NAME}`;
    records.take([
      { type: 'SRV', name, data: { target: 'host.local', port: 1 } },
      { type: 'TXT', name, data: [`id=${idOf(board)}`] },
    ]);
  }
  const addresses = Array.from({ length: 200 }, (_, host): Answer => ({
    type: 'A',
    name: 'host.local',
    data: `127.0.0.${host}`,
  }));
  expect(records.take(addresses).sightings).toHaveLength(64);
});

test("a sender of boards that are not there is passed over, and another's whole fleet is let in", async () => {
  const listed = { false: 0, true: 0 };
  const newcomers = new Newcomers(async ({ virtual: isThere }) => (listed[`${isThere}`]++, isThere));
  for (let board = 0; board < 2000; board++) {
    const virtual = board % 2 === 0;
    newcomers.add({ id: idOf(board), address: '', version: null, virtual }, `127.0.0.${Number(virtual) + 1}`);
  }
  await expect.poll(() => listed.true).toBe(1000);
  expect(listed.false).toBeLessThan(105);
});
