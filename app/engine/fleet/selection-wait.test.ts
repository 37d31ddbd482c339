import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Member } from './member.ts';
import { blankRecord } from './record.ts';
import { Selection } from './selection.ts';

const WAIT_MS = 10_000;

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test.for([
  { selector: 'all', engineAgeMs: 60_000, goneMs: 60_000, waits: false },
  { selector: 'tag:lab', engineAgeMs: 60_000, goneMs: 60_000, waits: false },
  { selector: 'kitchen', engineAgeMs: 60_000, goneMs: 60_000, waits: true },
  { selector: 'all', engineAgeMs: 60_000, goneMs: 1000, waits: true },
  { selector: 'all', engineAgeMs: 0, goneMs: 60_000, waits: true },
])(
  '$selector, on an engine of $engineAgeMs ms, waits long for a board gone $goneMs ms: $waits',
  async ({ selector, engineAgeMs, goneMs, waits }) => {
    const member = new Member({ ...blankRecord('0123456789ab'), name: 'kitchen', tags: ['lab'] }, true);
    member.presence = { status: 'offline', tried: true };
    const selection = new Selection({
      all: () => [member],
      find: () => undefined,
      stopping: new AbortController().signal,
      until: (isDone, _signal, ms) => isDone() || new Promise((later) => setTimeout(later, ms)),
    });
    await vi.advanceTimersByTimeAsync(engineAgeMs);
    member.record.lastSeen = Date.now() - goneMs;
    const selected = vi.fn();
    const query = { selector, scope: 'adopted', until: 'online', waitMs: WAIT_MS };
    void selection.select(query, new AbortController().signal).then(selected);
    await vi.advanceTimersByTimeAsync(WAIT_MS / 3);
    expect(selected.mock.calls).toEqual(waits ? [] : [[[member]]]);
  },
);
