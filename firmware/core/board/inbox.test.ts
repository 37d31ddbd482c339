import { randomBytes } from 'node:crypto';
import { expect, test, vi } from 'vitest';
import type { Host } from '../host.ts';
import { Events } from './events.ts';
import { Inbox } from './inbox.ts';
import { Log } from './log.ts';

function bootInbox(nvs = { value: null as string | null }) {
  const settings = {
    get: () => nvs.value,
    set: (...args: string[]) => (nvs.value = args[3]!),
    erase: () => (nvs.value = null),
  };
  const host = { settings, system: { random: randomBytes }, clock: { now: () => 0 } } as unknown as Host;
  const events = new Events((_, error) => expect.unreachable(String(error)));
  return new Inbox(host, events, new Log(host, events));
}

test('a flood of strangers pushes out only other strangers, who count as declined', () => {
  const inbox = bootInbox();
  const [confirmed, declined] = [vi.fn(), vi.fn()];
  inbox.ask({ kind: 'confirmation', text: 'Set pin 4?', onAnswer: confirmed });
  for (let sender = 0; sender < 40; sender++) {
    inbox.ask({ kind: 'sender', key: String(sender >> 1), text: 'Hello', onAnswer: declined });
  }
  expect(inbox.list()).toHaveLength(17);
  expect(declined.mock.calls).toEqual(Array(4).fill([false]));

  const { id } = inbox.list()[0]!;
  inbox.answer(id, true);
  expect(() => inbox.answer(id, true)).toThrow('has been answered');
  expect(confirmed.mock.calls).toEqual([[true]]);
});

test('the newest notices survive a reboot within one NVS string', () => {
  const nvs = { value: null as string | null };
  const inbox = bootInbox(nvs);
  for (let count = 1; count <= 30; count++) inbox.notice(`${count} ${'"猫'.repeat(300)}`);
  expect(Buffer.byteLength(nvs.value!)).toBeLessThan(4000);
  expect(bootInbox(nvs).list()).toEqual(inbox.list());
  expect(inbox.list().at(-1)?.text).toMatch(/^30 .*…$/);
});
