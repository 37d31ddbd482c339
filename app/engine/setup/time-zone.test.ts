import { expect, test } from 'vitest';
import { normaliseSettings } from '../../../firmware/protocol/settings.ts';
import { toPosixZone } from './time-zone.ts';

// The offsets and rules are those at the end of each zone's file in the tz database.
test.each([
  ['Asia/Shanghai', '<+08>-8'],
  ['Asia/Kathmandu', '<+0545>-5:45'],
  ['Europe/Berlin', '<+01>-1<+02>-2,M3.5.0/2,M10.5.0/3'],
  ['America/New_York', '<-05>5<-04>4,M3.2.0/2,M11.1.0/2'],
  ['Australia/Lord_Howe', '<+1030>-10:30<+11>-11,M10.1.0/2,M4.1.0/2'],
  ['Asia/Jerusalem', '<+02>-2<+03>-3,M3.4.4/26,M10.5.0/2'],
])('%s is %s', (zone, posix) => {
  expect(toPosixZone(zone, Date.UTC(2026, 0, 1))).toBe(posix);
  expect(normaliseSettings({ timezone: posix })).toEqual({ timezone: posix });
});

test('a name that is no zone gives none', () => {
  expect(toPosixZone('Europe/Atlantis')).toBeNull();
});
