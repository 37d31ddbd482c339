import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Job } from './job.ts';
import { DAY, dueAt, nextTimeOfDay, runAfter, type Zone } from './timing.ts';

/** From the runtime's own zone database. */
function zoneOf(timeZone: string): Zone {
  const format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  return (epoch) => {
    const [, sign, hours, minutes] = /GMT([+-])(\d+):(\d+)/.exec(format.format(epoch * 1000)) ?? [
      '',
      '+',
      0,
      0,
    ];
    return Number(`${sign}1`) * (Number(hours) * 3600 + Number(minutes) * 60);
  };
}
const berlin = zoneOf('Europe/Berlin');
const at = (iso: string) => Date.parse(iso) / 1000;
const every = (interval_s: number, more?: Partial<Job>): Job => ({
  id: '1',
  name: 'n',
  message: 'm',
  kind: 'every',
  interval_s,
  ...more,
});

function runs(job: Job, first: number, count: number, zone: Zone) {
  const times = [first];
  while (times.length < count) {
    const next_run = runAfter(job, times.at(-1)!, times.at(-1)! + 1, zone);
    times.push(dueAt({ ...job, next_run }, 0, zone)!);
  }
  return times;
}

test("stock's daily job keeps its hour across summer time", () => {
  const times = ['2027-03-27T08:00+01:00', '2027-03-28T08:00+02:00', '2027-03-29T08:00+02:00'].map(at);
  expect(runs(every(DAY), times[0]!, 3, berlin)).toEqual(times);
});

test.each([
  ['skipped', ['2027-03-27T02:30+01:00', '2027-03-28T03:30+02:00', '2027-03-29T02:30+02:00']],
  ['repeated', ['2027-10-30T02:30+02:00', '2027-10-31T02:30+02:00', '2027-11-01T02:30+01:00']],
])('a job in the %s hour runs once that night, and then at its own time', (_, expected) => {
  const times = expected.map(at);
  expect(runs(every(DAY, { local_time: '02:30' }), times[0]!, 3, berlin)).toEqual(times);
});

test('an hourly job counts real hours, and keeps its beat after missed runs', () => {
  const due = at('2027-03-28T00:10Z');
  expect(runAfter(every(3600), due, due + 5.5 * 3600, berlin)).toBe(due + 6 * 3600);
});

test('a job at a local time follows a change of zone', () => {
  const job = every(DAY, { local_time: '08:00', next_run: at('2027-01-05T08:00Z') });
  expect(dueAt(job, 0, zoneOf('Asia/Shanghai'))).toBe(at('2027-01-05T08:00+08:00'));
});

test('however late a daily job ran, its next run is the next time the clock shows its hour', async () => {
  const zones = ['Europe/Berlin', 'America/Los_Angeles', 'Australia/Lord_Howe', 'Asia/Kolkata'].map(zoneOf);
  await fc.assert(
    fc.property(
      fc.constantFrom(...zones),
      fc.nat(23),
      fc.nat(365 * DAY),
      fc.nat(200 * DAY),
      (zone, hour, start, late) => {
        const due = nextTimeOfDay(hour * 3600, at('2027-01-01') + start, zone);
        const next = runAfter(every(DAY, { local_time: `${hour}:00` }), due, due + late, zone);
        expect(next).toBe(nextTimeOfDay(hour * 3600, due + late, zone));
      },
    ),
    { seed: 5, numRuns: 300 },
  );
});
