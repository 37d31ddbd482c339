import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { OWNER } from '../support/channel-board.ts';
import { cronFile, NOON, startScheduleBoard, stockJob } from '../support/schedule-board.ts';

const TEA = { name: 'tea', message: 'tea is ready' };

test("the tools answer in stock's words and write stock's format", async () => {
  const { tool, jobs } = await startScheduleBoard();
  expect(await tool('cron_list')).toBe('No cron jobs scheduled.');
  const once = await tool('cron_add', { ...TEA, schedule_type: 'at', at_epoch: NOON + 900 });
  const every = await tool('cron_add', {
    name: 'water',
    message: 'water the plants',
    schedule_type: 'every',
    interval_s: 3600,
    at_epoch: NOON + 3600,
  });
  const [a, b] = jobs().map(({ id }: { id: string }) => id);
  expect(a + b).toMatch(/^[\da-f]{16}$/);
  expect(jobs()[1]).toEqual(stockJob({ id: b }));
  expect(once).toBe(
    `OK: Added one-shot job 'tea' (id=${a}), fires at epoch ${NOON + 900}. Will be deleted after firing.`,
  );
  expect(every).toBe(
    `OK: Added recurring job 'water' (id=${b}), runs every 3600 seconds. Next run at epoch ${NOON + 3600}.`,
  );
  expect((await tool('cron_list')).split('\n')).toEqual([
    'Scheduled jobs (2):',
    `  1. [${a}] "tea" — at ${NOON + 900}, enabled, last=0, ch=telegram:${OWNER} (auto-delete)`,
    `  2. [${b}] "water" — every 3600s, enabled, next=${NOON + 3600}, last=0, ch=telegram:${OWNER}`,
  ]);
  expect(await tool('cron_remove', { job_id: a })).toBe(`OK: Removed cron job ${a}`);
  expect(await tool('cron_remove', { job_id: a })).toBe(`Error: job '${a}' not found`);
});

test('a bad job is refused with its cause, and nothing is written', async () => {
  const { board, tool } = await startScheduleBoard();
  const refusals: [object, string][] = [
    [{ schedule_type: 'daily' }, "schedule_type must be 'every' or 'at'"],
    [{ at_epoch: 5 }, 'at_epoch 5 is in the past (now='],
    [{ at_epoch: NOON * 1000 }, 'at_epoch must be'],
    [{ local_time: '2027-02-30 08:00' }, 'local_time must be a real time'],
    [{ local_time: '25:00' }, 'local_time must be a real time'],
    [{ local_time: '08:00', delay_s: 60 }, 'give delay_s or local_time, not both'],
    [{}, "'at' needs"],
    [{ schedule_type: 'every', interval_s: 1 }, 'interval_s must be a whole number from 60'],
    [{ delay_s: 60, chat_id: '42' }, 'chat 42 is not in telegram.allow'],
    [{ delay_s: 60, channel: 'feishu' }, 'a job on feishu needs a chat_id'],
  ];
  for (const [input, cause] of refusals) {
    expect(await tool('cron_add', { ...TEA, schedule_type: 'at', ...input })).toContain(`Error: ${cause}`);
  }
  expect(board.files.paths()).not.toContain('cron.json');
});

test('booting leaves the file alone, and a run keeps what the board does not understand', async () => {
  const strange = { kind: 'sunrise', id: 'x', name: 'n', message: 'm' };
  const text = `\ufeff${JSON.stringify({ note: 'mine', jobs: [stockJob({ colour: '绿', interval_s: 120, next_run: 0 }), strange] }, null, 3)}\r\n`;
  const { board, fired, notices } = await startScheduleBoard({ files: { 'cron.json': text } });
  expect(await fired()).toEqual([]);
  expect(Buffer.from(board.files.get('cron.json')!).toString()).toBe(text);
  expect(await notices()).toContain('Job 2: "kind" must be');
  await board.advance(120_000);
  expect(await fired()).toHaveLength(1);
  expect(JSON.parse(board.files.text('cron.json')!)).toMatchObject({
    note: 'mine',
    jobs: [{ colour: '绿' }, strange],
  });
});

test.each([
  ['cut short', '{"jobs":[{"id":"0a1b', 'cannot be read'],
  ['of another shape', '[1]', 'no "jobs" list'],
  ['too large', JSON.stringify({ jobs: [], padding: 'x'.repeat(70_000) }), 'over 64 KB'],
])('a file that is %s is reported and kept, and a mended one is used at once', async (_, text, cause) => {
  const { board, app, tool, fired, notices } = await startScheduleBoard({ files: { 'cron.json': text } });
  expect(await notices()).toContain(cause);
  expect(await tool('cron_add', { ...TEA, schedule_type: 'at', delay_s: 60 })).toContain(cause);
  expect(board.files.text('cron.json')).toBe(text);

  const mended = Buffer.from(cronFile(stockJob({ next_run: NOON }))['cron.json']);
  const sha256 = createHash('sha256').update(mended).digest('hex');
  await (
    await app()
  ).call('files.write', { path: 'cron.json', offset: 0, size: mended.length, sha256 }, mended);
  expect(await fired()).toEqual(['echo: water the plants']);
});

test('a one-shot job that is kept is switched off, and a disabled one never runs', async () => {
  const files = cronFile(
    stockJob({ kind: 'at', at_epoch: NOON }),
    stockJob({ id: 'off', enabled: false, next_run: NOON }),
  );
  const { fired, jobs } = await startScheduleBoard({ files });
  expect(await fired()).toHaveLength(1);
  expect(jobs()).toMatchObject([{ enabled: false, next_run: 0 }, { last_run: 0 }]);
});

test('on a full flash a job does not fire over and over, and the file survives', async () => {
  const files = cronFile(stockJob({ next_run: NOON + 60 }));
  const { board, model, notices } = await startScheduleBoard({ files });
  board.fillFlash();
  await board.advance(3 * 60_000);
  await expect.poll(notices).toContain('could not be saved');
  expect(model.requests.length).toBeLessThan(2);
  expect(board.files.text('cron.json')).toBe(files['cron.json']);
});
