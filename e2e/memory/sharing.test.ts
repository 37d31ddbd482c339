import { expect, test } from 'vitest';
import { base64, startApp } from '../support/engine.ts';
import { adoptRelayed, sessionLine, writeText } from '../support/memory.ts';

const JOB = {
  id: 'a1',
  name: 'hourly',
  kind: 'every',
  interval_s: 3600,
  message: 'Check',
  channel: 'app',
  extra: 1,
};
const SESSION = 'sessions/tg_1.jsonl';

test('skills, schedules and whole boards pass from board to board', async () => {
  const app = await startApp();
  const files = {
    'cron.json': JSON.stringify({ jobs: [JOB] }),
    'own.md': 'mine',
    [SESSION]: sessionLine('hi'),
  };
  const old = await adoptRelayed(app, { files });
  const next = await adoptRelayed(app);
  const [fromId, toId] = [old.boardId, next.boardId];
  const jobs = () => JSON.parse(next.board.files.text('cron.json')!).jobs;

  await app.call('skills.save', { name: 'water', data: base64('\ufeff# Water\r\n') });
  await app.call('files.send', {
    ...(await app.call('skills.read', { name: 'water.md' })),
    boardIds: [toId],
  });
  expect(next.board.files.text('skills/water.md')).toBe('# Water\n');
  const skill = (await app.call('skills.list', {})).find(({ path }) => path === 'skills/water.md')!;
  expect(skill.copies.map(({ sha256 }) => sha256)).toEqual([null, skill.sha256]);

  expect(await app.call('memory.copy', { fromId, toId, conversations: false })).toMatchObject({
    pausedJobs: 1,
    turnsPerDay: 0,
  });
  expect([next.board.files.text('own.md'), next.board.files.text(SESSION)]).toEqual(['mine', undefined]);
  expect(jobs()).toEqual([{ ...JOB, enabled: false }]);

  const sending = { fromId, boardIds: [toId], heartbeat: false };
  expect(await app.call('schedule.send', { ...sending, dryRun: true })).toMatchObject([
    { turnsPerDay: 24, outcomes: [] },
  ]);
  expect(jobs()[0].enabled).toBe(false);
  await app.call('schedule.pause', { boardId: toId, id: JOB.id, paused: false });
  const [{ nextRun }] = (await app.call('schedule.get', { boardId: toId })).jobs;
  expect(nextRun! - Date.now()).toBeGreaterThan(3_000_000);
  await next.board.advance(3_601_000);
  await expect
    .poll(async () => (await app.call('schedule.get', { boardId: toId })).jobs[0].lastRun)
    .toBeGreaterThanOrEqual(nextRun!);

  await app.call('fleet.rename', { boardId: fromId, name: 'kitchen' });
  await app.call('fleet.tag', { boardIds: [fromId], add: ['home'], remove: [] });
  await app.call('settings.set', {
    boardId: fromId,
    values: { timezone: 'CST-8', 'heartbeat.minutes': '5', 'llm.apiKey': 'old', 'search.braveKey': 'b' },
  });
  const missing = async () =>
    (await app.call('memory.move', { fromId, toId, secrets: {}, dryRun: true })).missingSecrets;
  await expect.poll(missing).toEqual(['llm.apiKey', 'search.braveKey']);
  await old.cutOff();
  await writeText(app, fromId, 'HEARTBEAT.md', '- [ ] Water\n');
  expect(await app.call('memory.move', { fromId, toId, secrets: {}, dryRun: true })).toMatchObject({
    turnsPerDay: 24 + 288,
  });
  const moved = await app.call('memory.move', { fromId, toId, secrets: { 'llm.apiKey': ' new\n' } });
  expect(moved.missingSecrets).toEqual(['search.braveKey']);
  expect([await app.board(toId), await app.board(fromId)]).toMatchObject([
    { name: 'kitchen', tags: ['home'] },
    { name: 'kitchen (replaced)', tags: [] },
  ]);
  expect(next.board.settings.get('time_config', 'timezone')).toBe('CST-8');
  expect(next.board.settings.get('llm_config', 'api_key')).toBe('new');
  expect(next.board.files.text(SESSION)).toBe(files[SESSION]);

  next.board.fillFlash(10_000);
  await next.sync();
  const large = { boardIds: [fromId, toId], path: 'large.md', data: base64('x'.repeat(20_000)) };
  expect(await app.call('files.send', large)).toMatchObject([
    { outcomes: [{ state: 'queued' }] },
    { problem: expect.stringContaining('large.md needs'), outcomes: [] },
  ]);
});

test('an export holds awkward names and imports again; an import is cleaned, or refused whole', async () => {
  const app = await startApp();
  const awkward = [
    'a.md',
    'A.md',
    'caf\u00e9',
    'cafe\u0301',
    'con.txt',
    'x:y?',
    '../up',
    'both',
    'both/in',
    'end.',
  ];
  const files = Object.fromEntries(awkward.map((path) => [path, `${path}\r\n`]));
  const { board, boardId, restart, sync } = await adoptRelayed(app, { files });
  const exported = await app.call('memory.export', { boardId });
  expect(exported.map(({ path }) => path)).toEqual(expect.arrayContaining(awkward));

  for (const path of awkward) board.files.put(path, 'spoilt');
  await restart();
  await sync();
  await app.call('memory.import', { boardId, files: exported });
  expect(awkward.map((path) => board.files.text(path))).toEqual(Object.values(files));

  const good = { name: 'memory/new.md', data: base64('\ufeffone\r\n二\r\n') };
  const refusals = [
    [{ name: `${'n'.repeat(60)}.md`, data: '' }, /63 bytes long/],
    [{ name: 'big.bin', data: base64(new Uint8Array(12 << 20)) }, /big.bin needs/],
    [{ name: 'wide.md', data: base64(Buffer.from('\ufeffhi', 'utf16le')) }, /not UTF-8/],
  ] as const;
  const writes = board.counters.flashWrites;
  for (const [bad, cause] of refusals)
    await expect(app.call('memory.import', { boardId, files: [good, bad] })).rejects.toThrow(cause);
  expect(board.counters.flashWrites).toBe(writes);
  await app.call('memory.import', { boardId, files: [good, { name: '.DS_Store', data: '' }] });
  expect([board.files.text(good.name), board.files.text('.DS_Store')]).toEqual(['one\n二\n', undefined]);
});
