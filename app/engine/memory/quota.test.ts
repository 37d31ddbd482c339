import { expect, test } from 'vitest';
import { FleetError } from '../../api/errors.ts';
import { Quota } from './quota.ts';
import { downloadRest } from './transfer.ts';

const MEGABYTE = 1024 * 1024;

test('the first sync of the fullest board fits, and endless rewrites do not until the user asks', () => {
  const quota = new Quota({ versions: 0, bytes: 0, acceptedBytes: 0 });
  quota.begin(false);
  for (let file = 0; file < 32_767; file++) quota.spendOnFile(512, 0);
  expect(() => quota.spendOnFile(16 * MEGABYTE, 0) ?? quota.spendOnFile(MEGABYTE, 0)).toThrow(
    'more than 16 MB an hour',
  );
  quota.begin(true);
  expect(() => quota.spendOnFile(16 * MEGABYTE, 0)).not.toThrow();
});

test('a history pauses at each gigabyte, until the user asks for a sync, and a restart forgets neither', () => {
  const size = { versions: 1024, bytes: 1023 * MEGABYTE, acceptedBytes: 0 };
  const fetchUnasked = (quota: Quota) => () => (quota.begin(false), quota.spendOnFile(1, 0));
  const quota = new Quota(size);
  expect(fetchUnasked(quota)).not.toThrow();
  quota.stored(1, 0);
  expect(fetchUnasked(quota)).toThrow('has grown by 1 GB');
  const acceptedBytes = quota.begin(true);
  expect(fetchUnasked(quota)).not.toThrow();
  expect(fetchUnasked(new Quota({ ...size, bytes: 2000 * MEGABYTE, acceptedBytes }))).not.toThrow();
  expect(fetchUnasked(new Quota({ ...size, bytes: 2050 * MEGABYTE, acceptedBytes }))).toThrow('1 GB');
});

test("a board whose small changes are slow to store gets a quarter of the database's time, and no other waits", () => {
  const shareTaken = (workMs: number, pauseMs: number) => {
    const quota = new Quota({ versions: 0, bytes: 0, acceptedBytes: 0 });
    let now = 0;
    for (let change = 0; change < 1000; change++) {
      quota.stored(1, workMs, (now += workMs));
      now += pauseMs + quota.restMs(now);
    }
    return (1000 * workMs) / now;
  };
  expect(shareTaken(1500, 0)).toBeCloseTo(1 / 4, 2);
  expect(shareTaken(2, 18)).toBe(1 / 10);
});

test('a long file on a link that keeps dropping uses up only what came', async () => {
  const quota = new Quota({ versions: 0, bytes: 0, acceptedBytes: 0 });
  const link = { fetch: () => Promise.reject(new FleetError('offline', 'Lost')) } as never;
  for (let attempt = 0; attempt < 20; attempt++) {
    const fetching = downloadRest({ link, quota }, { path: 'a', size: 12 * MEGABYTE }, new Uint8Array());
    await expect(fetching).rejects.toThrow('Lost');
  }
});
