import { expect, test } from 'vitest';
import { mergeTurns } from './merge-turns.ts';

const item = (id, state, reply) => ({ kind: 'turn', turn: { id, state, reply } });

test('a turn shows once, in its newest state, whichever of history and event came first', () => {
  const stored = [item('a', 'done', 'whole'), item('b', 'running', 'ha')];
  const live = [item('a', 'running', 'wh'), item('b', 'running', 'half'), item('c', 'running', '')];
  expect(mergeTurns(stored, new Map(live.map(({ turn }) => [turn.id, turn])))).toEqual([
    stored[0],
    live[1],
    live[2],
  ]);
});
