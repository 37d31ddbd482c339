import { expect, test } from 'vitest';
import type { Turn } from '../../api/chat-records.ts';
import { joinHistory } from './history.ts';
import type { StoredLine } from './message-log.ts';

const T = 1_800_000_000;
const line = (role: StoredLine['role'], content: string, ts: number, turn: string) => ({
  role,
  content,
  ts,
  turn,
});
const turn = (id: string, seconds: number, state: Turn['state'] = 'done'): Turn => ({
  ...{ id, at: seconds * 1000, text: id, state },
  ...{ reply: '', tools: [], error: null, usage: null },
});
const outline = (lines: StoredLine[], turns: Turn[]) =>
  joinHistory(lines, turns).map((item) => (item.kind === 'turn' ? `turn ${item.turn.id}` : item.text));

test('a reply follows its own message, though another was queued between them', () => {
  const lines = [line('user', 'a', T, 'a'), line('user', 'b', T, 'b'), line('assistant', 'to a', T, 'a')];
  expect(outline(lines, [])).toEqual(['a', 'to a', 'b']);
});

test('own turns replace their lines, and those without lines go in by time', () => {
  const lines = [
    line('user', 'a', T, 'a'),
    line('user', 'from another computer', T + 20, 'x'),
    line('assistant', 'reply to a', T + 21, 'a'),
  ];
  expect(
    outline(lines, [turn('a', T), turn('refused', T + 10, 'failed'), turn('new', T + 30, 'running')]),
  ).toEqual(['turn a', 'turn refused', 'from another computer', 'turn new']);
});

test('a stored reply outweighs a failure that was only presumed', () => {
  const items = joinHistory([line('assistant', 'It came.', T, 'a')], [turn('a', T, 'failed')]);
  expect(items).toMatchObject([{ turn: { state: 'done', reply: 'It came.' } }]);
});
