import { expect, test } from 'vitest';
import { advance, MAX_BREAKS, nextRequest, RETURN_WAIT_MS } from './machine.ts';
import { newTarget } from './target.ts';

const OLD = { sha256: 'old', version: '1' };
const heap = (internalFree) => ({ type: 'heap', free: { internalFree, psramFree: 4e6 } });
const seen = (status) => ({
  type: 'seen',
  status: {
    bootId: 'later',
    imageSha256: 'old',
    version: '1',
    onTrial: false,
    rollback: null,
    crash: null,
    storage: 'ready',
    ...status,
  },
});
const times = (count, ...events) => Array(count).fill(events).flat();

const admit = (watchMs = 0) => ({ type: 'admitted', wave: 1, watchMs, from: OLD });
const finish = {
  type: 'finishing',
  before: { bootId: 'first', heap: heap(100_000).free, storageReady: true },
};
const sent = (watchMs = 0) => [admit(watchMs), finish, { type: 'activated' }];
const sameBoot = seen({ bootId: 'first' });
const onTrial = seen({ imageSha256: 'new', onTrial: true });
const kept = seen({ imageSha256: 'new' });
const crashed = seen({ imageSha256: 'new', bootId: 'third', crash: { summary: 'Boom' } });
const back = (cause, sha256 = 'new') => seen({ rollback: { sha256, cause, detail: 'Boom' } });
const unseen = (ms) => ({ type: 'time', ms, inReach: false });
const away = { type: 'app-away' };
const broke = { type: 'link-broke' };

const after = (events) => events.reduce(advance, newTarget('board', { sha256: 'new', version: '2' }, 0));

test.for([
  ['has the image already', [kept], 'skipped'],
  ['shows a rollback from before the rollout', [back('crash')], 'waiting'],
  ['is on trial', [...sent(), onTrial, onTrial], 'watching'],
  ['has kept the image', [...sent(), onTrial, kept], 'updated'],
  ['is confirmed before its watch is over', [...sent(60), onTrial, kept], 'watching'],
  ['is finishing a turn', [...sent(), sameBoot], 'rebooting'],
  ['may not have heard the order to restart', [admit(), finish, sameBoot], 'waiting'],
  ['had heard it after all', [admit(), finish, sameBoot, onTrial, kept], 'updated'],
  ['had heard it, and crashed', [admit(), finish, sameBoot, back('crash')], 'rolled-back'],
  ['lost power before it took the image', [...sent(), seen({})], 'waiting'],
  ["shows another image's rollback", [...sent(), back('crash', 'other')], 'waiting'],
  ['crashed at boot', [...sent(), away, back('crash')], 'rolled-back', /crashed \(Boom\)\. It is back on 1/],
  ['crashed during the watch', [...sent(60), onTrial, back('crash')], 'rolled-back', /crashed/],
  ['never reconnected', [...sent(), back('unconfirmed')], 'rolled-back', /never reconnected/],
  ['went out of reach', [...sent(60), onTrial, back('unconfirmed')], 'rolled-back', /stay in reach/],
  ['went back while the app was away', [...sent(), away, back('unconfirmed')], 'waiting'],
  ['did so twice', times(2, ...sent(), away, back('unconfirmed')), 'rolled-back', /may be sound/],
  [
    'did so, then never reconnected',
    [...sent(), away, back('unconfirmed'), ...sent(), back('unconfirmed')],
    'rolled-back',
    /never/,
  ],
  ['lost power on trial', [...sent(), back('power')], 'waiting'],
  ['lost power twice', times(2, ...sent(), back('power')), 'rolled-back', /lost power/],
  [
    'cannot mount its files',
    [...sent(), seen({ imageSha256: 'new', onTrial: true, storage: 'unmountable' })],
    'rejecting',
    /mount/,
  ],
  ['is nearly overdue', [...sent(), unseen(RETURN_WAIT_MS - 1)], 'rebooting'],
  ['is overdue', [...sent(), unseen(RETURN_WAIT_MS)], 'missing', /not come back/],
  ['returns late on trial', [...sent(), unseen(RETURN_WAIT_MS), onTrial, kept], 'updated'],
  ['returns late, rolled back', [...sent(), unseen(RETURN_WAIT_MS), back('crash')], 'rolled-back', /crashed/],
  ['crashes once updated', [...sent(), onTrial, kept, crashed], 'failed', /after it was confirmed/],
  ['falls back once updated', [...sent(), onTrial, kept, back('crash')], 'rolled-back', /crashed/],
  ['is given another image once updated', [...sent(), onTrial, kept, seen({})], 'updated'],
  ['is paused while sending', [admit(), { type: 'put-off' }], 'waiting'],
  ['is paused too late', [...sent(), { type: 'put-off' }], 'rebooting'],
  ['keeps losing its link', times(MAX_BREAKS, admit(), broke), 'failed', /broke off/],
  ['keeps losing it, but gets further', times(20, admit(), { type: 'sent', bytes: 1 }, broke), 'waiting'],
  ['keeps losing power as it verifies', times(MAX_BREAKS, ...sent(), seen({})), 'failed', /broke off/],
  ['has a steady heap', [...sent(60), onTrial, ...times(12, heap(90_000)), kept], 'updated'],
  [
    'borrows heap for turns',
    [...sent(60), onTrial, ...times(4, heap(99_000), heap(20_000), heap(20_000)), kept],
    'updated',
  ],
  [
    'opens connections early on',
    [...sent(60), onTrial, heap(160_000), ...times(11, heap(99_000)), kept],
    'updated',
  ],
  [
    'has far less heap',
    [...sent(60), onTrial, ...times(12, heap(70_000)), back('unconfirmed')],
    'rolled-back',
    /leaves 68 KB .* 98 KB/,
  ],
  [
    'leaks',
    [...sent(60), onTrial, ...times(12, 0).map((_, n) => heap(100_000 - n * 1000))],
    'rejecting',
    /kept falling/,
  ],
  [
    'leaks once confirmed',
    [...sent(60), onTrial, ...times(12, heap(1)), kept],
    'failed',
    /already confirmed/,
  ],
])('a board that %s', ([, events, step, reason]) => {
  const target = after(events);
  expect(target.step).toBe(step);
  if (reason) expect(target.reason).toMatch(reason);
});

test('only time in reach counts as watched, and a long watch confirms before the trial ends', () => {
  const watching = [...sent(1_200_000), onTrial];
  expect(nextRequest(after([...watching, unseen(100_000)]), true, 100_000)).toBe(null);
  expect(nextRequest(after([...watching, { type: 'time', ms: 100_000, inReach: true }]), true, 100_000)).toBe(
    'heap',
  );
  expect(nextRequest(after(watching), true, 500_000)).toBe('confirm');
  expect(nextRequest(after([...sent(), onTrial]), true, 0)).toBe('confirm');
});
