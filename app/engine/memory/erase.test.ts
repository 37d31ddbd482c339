import { EventEmitter } from 'node:events';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { blankRecord } from '../fleet/record.ts';
import { Member } from '../fleet/member.ts';
import { Eraser } from './erase.ts';

test('boards that are erased together share one rewrite of the database, and a later one has its own', async () => {
  const rounds = [];
  const eraser = new Eraser({
    store: { upkeep: { eraseBoards: async (ids) => rounds.push(ids) } },
    fleet: new EventEmitter(),
    clients: { tell: () => undefined },
    dataFolder: join(tmpdir(), 'no-such-data-folder'),
  });
  const erase = (id) => eraser.erase(new Member(blankRecord(id), true));
  await Promise.all(['a', 'b', 'c'].map(erase));
  await erase('d');
  expect(rounds).toEqual([['a', 'b', 'c'], ['d']]);
});
