import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { blankRecord } from '../fleet/record.ts';
import { migrate } from '../store/migrations.ts';
import { prepareQueries } from '../store/queries.ts';
import { SLICE_LENGTH } from './backlog.ts';

const ID = '00000000000a';
const filler = (length: number) => 'some filler\n'.repeat(length / 12);

function open() {
  const db = new Sqlite(':memory:');
  migrate(db);
  const { boards, files, search, upkeep } = prepareQueries(db);
  boards.save([blankRecord(ID)]);
  const catchUp = () => {
    let slices = 0;
    while (search.indexSome()) slices++;
    return slices;
  };
  return {
    catchUp,
    erase: () => upkeep.eraseBoards([ID]),
    waiting: () => db.prepare('SELECT count(*) FROM search_backlog').pluck().get(),
    put: (path: string, text: string) => files.put(ID, [{ path, data: Buffer.from(text) }], 'agent'),
    find: (text: string) => (catchUp(), search.query({ text, boardIds: [ID], limit: 10 }).hits),
  };
}

test('a file of millions of characters is one hit, for words at either end, and an append indexes only its end', () => {
  const { put, find, catchUp } = open();
  const text = `oldest\n${filler(2_000_000)}`;
  put('a.md', text);
  expect(catchUp()).toBeGreaterThan(25);
  put('a.md', `${text}newest 浇水\n`);
  expect(catchUp()).toBeLessThan(3);
  for (const query of ['oldest', 'newest', '浇水', 'filler', 'oldest newest'])
    expect(find(query), query).toMatchObject([{ kind: 'file', version: 2, marks: expect.any(Array) }]);
  expect(find('newest')[0].snippet).toContain('newest');
  expect(find('oldest absent')).toEqual([]);
});

test('a phrase is found wherever a part ends, and what a long file loses is found as former', () => {
  const { put, find } = open();
  for (let shift = 0; shift < 16; shift += 3) {
    put('a.md', `${' '.repeat(SLICE_LENGTH - shift)}green tea ${shift}\n${filler(2000)}`);
    expect(find(`"green tea ${shift}"`)).toMatchObject([{ kind: 'file' }]);
  }
  put('a.md', filler(100_000));
  expect(find('"green tea 15"')).toMatchObject([{ kind: 'former' }]);
  expect(find('filler')).toMatchObject([{ kind: 'file' }]);
});

test('the newest message of a conversation of megabytes is found, and erasing leaves nothing waiting', () => {
  const { put, find, erase, waiting } = open();
  const line = (content: string) => `${JSON.stringify({ role: 'user', content, ts: 1 })}\n`;
  const history = line('oldest') + line(filler(3000)).repeat(1000) + line('newer');
  put('sessions/tg_1.jsonl', history);
  put('sessions/tg_1.jsonl', history + line('newest'));
  expect(['oldest', 'newer', 'newest'].map((word) => find(word).length)).toEqual([1, 1, 1]);
  put('sessions/tg_2.jsonl', history);
  put('a.md', filler(100_000));
  expect(waiting()).toBe(1004);
  erase();
  expect(waiting()).toBe(0);
});
