import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { utcOffset } from './posix-tz.ts';

const ZONES = {
  'Europe/Berlin': 'CET-1CEST,M3.5.0,M10.5.0/3',
  'Europe/Dublin': 'IST-1GMT0,M10.5.0,M3.5.0/1',
  'America/Los_Angeles': 'PST8PDT,M3.2.0,M11.1.0',
  'America/New_York': 'EST5EDT',
  'America/Nuuk': '<-02>2<-01>,M3.5.0/-1,M10.5.0/0',
  'America/St_Johns': 'NST3:30NDT,M3.2.0,M11.1.0',
  'Asia/Jerusalem': 'IST-2IDT,M3.4.4/26,M10.5.0',
  'Asia/Kathmandu': '<+0545>-5:45',
  'Australia/Lord_Howe': '<+1030>-10:30<+11>-11,M10.1.0,M4.1.0',
};
const HALF_HOUR_MS = 1_800_000;

test.each(Object.entries(ZONES))('agrees with the time zone database on %s', async (timeZone, zone) => {
  const format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  function expected(instant: number) {
    const [, sign, hours = 0, minutes = 0] = /GMT(?:([+-])(\d+):(\d+))?/.exec(format.format(instant))!;
    return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
  }
  // Each change of offset in the year is found by the day, and checked by the half hour.
  const checkYear = (year: number) => {
    for (let day = 0; day < 365; day++) {
      const [start, end] = [Date.UTC(year, 0, day + 1), Date.UTC(year, 0, day + 2)];
      const step = expected(start) === expected(end) ? Infinity : HALF_HOUR_MS;
      for (let instant = start; instant <= end; instant += step) {
        expect(utcOffset(zone, instant)).toBe(expected(instant));
      }
    }
  };
  await fc.assert(fc.property(fc.integer({ min: 2025, max: 2060 }), checkYear), { seed: 1, numRuns: 2 });
});

test('a Julian day skips 29 February, and a plain day counts it', () => {
  const leapDay = Date.UTC(2028, 1, 29, 12);
  expect(utcOffset('AAA0BBB,J60,J300', leapDay)).toBe(0);
  expect(utcOffset('AAA0BBB,59,300', leapDay)).toBe(60);
});

test('a zone that cannot be read is UTC', () => {
  expect(['', 'Europe/Berlin', 'CET'].map((zone) => utcOffset(zone, 0))).toEqual([0, 0, 0]);
});
