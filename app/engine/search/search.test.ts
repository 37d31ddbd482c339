import Sqlite from 'better-sqlite3';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { blankRecord } from '../fleet/record.ts';
import { migrate } from '../store/migrations.ts';
import { prepareQueries } from '../store/queries.ts';

const [A, B] = ['00000000000a', '00000000000b'];
const SESSION = 'sessions/tg_1.jsonl';
const line = (content: string, ts = 1_800_000_000) => `${JSON.stringify({ role: 'user', content, ts })}\n`;

function open() {
  const db = new Sqlite(':memory:');
  migrate(db);
  const store = prepareQueries(db);
  store.boards.save([A, B].map(blankRecord));
  return {
    store,
    put: (boardId: string, path: string, text: string | Uint8Array) =>
      store.files.put(boardId, [{ path, data: Buffer.from(text) }], 'agent'),
    find: (text: string, boardIds?: string[]) => store.search.query({ text, boardIds, limit: 10 }).hits,
  };
}

const { put, find } = open();
put(A, 'memory/MEMORY.md', '# Notes\nThe Café waters tomatoes at 192.168.1.5 🍅\n');
put(B, SESSION, line('请记得每周五给ESP32芯片旁的植物浇水。') + line('浇，水'));

test.for([
  ['TOMATOES', ['tomatoes']],
  ['toma notes', ['Notes', 'tomatoes']],
  ['cafe', ['Café']],
  ['"waters tomatoes"', ['waters tomatoes']],
  ['192.168.1.5', ['192.168.1.5']],
  ['🍅', ['🍅']],
  ['植物', ['植物']],
  ['周', ['周']],
  ['浇水', ['浇水']],
  ['植物浇水', ['植物浇水']],
  ['ｅｓｐ３２芯片', ['ESP32芯片']],
] as const)('%s is found, and marked in its snippet', ([text, marked]) => {
  expect(find(text).map(({ snippet, marks }) => marks.map((mark) => snippet.slice(...mark)))).toEqual([
    marked,
  ]);
});

test.for(['"tomatoes waters"', '物植', 'tomatoes OR absent', '*', '"', A])('%s finds nothing', (text) => {
  expect(find(text)).toEqual([]);
});

test('a search can be confined to boards', () => {
  expect([find('植物', [A]).length, find('植物', [B]).length]).toEqual([0, 1]);
});

test('any text is a valid query, and any words that were stored are found', async () => {
  const fresh = open();
  const syntax = fc.string({ unit: fc.constantFrom(...'"*():^-+{} \0a浇', 'AND', 'NEAR', '\ud800') });
  await fc.assert(
    fc.property(fc.oneof(syntax, fc.string({ unit: 'binary' }), fc.string({ unit: 'grapheme' })), (typed) => {
      const text = `word ${typed}`;
      expect(() => fresh.find(typed)).not.toThrow();
      fresh.put(A, 'x.md', text.replaceAll('\0', ' '));
      expect(fresh.find(text).at(0)?.kind).toBe('file');
    }),
    { seed: 7, numRuns: 120 },
  );
});

test('a torn line and a 1970 date hide nothing else, wherever a sync cuts the file', async () => {
  const file = Buffer.from(
    `${line('一', 12)}{"role":"assi${line('same')}junk\r\n${line('same')}${line('last').trim()}`,
  );
  const fresh = open();
  let run = 0;
  await fc.assert(
    fc.property(fc.array(fc.nat(file.length), { maxLength: 5 }), (cuts) => {
      const path = `sessions/tg_${++run}.jsonl`;
      for (const cut of [...cuts.sort((a, b) => a - b), file.length])
        fresh.put(A, path, file.subarray(0, cut));
      expect(fresh.store.chat.history({ boardId: A, path, limit: 10 }).items).toMatchObject([
        { text: '一', at: null },
        ...['same', 'same', 'last'].map((text) => ({ text, at: 1_800_000_000_000 })),
      ]);
    }),
    { seed: 7, numRuns: 100 },
  );
});
