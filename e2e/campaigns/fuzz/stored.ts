import assert from 'node:assert';
import Sqlite from 'better-sqlite3';
import { mergeFile } from '../../../app/engine/memory/merge.ts';
import { exportNames } from '../../../app/engine/memory/export-names.ts';
import { mergeCron, pauseArrivals } from '../../../app/engine/schedule/cron-document.ts';
import { migrate } from '../../../app/engine/store/migrations.ts';
import { prepareQueries } from '../../../app/engine/store/queries.ts';
import { blankRecord } from '../../../app/engine/fleet/record.ts';
import { CRON, SESSION, STATUS } from './samples.ts';
import { ofText, type Target } from './target.ts';

const db = new Sqlite(':memory:');
migrate(db);
const queries = prepareQueries(db);
const boardId = STATUS.id;
queries.boards.save([blankRecord(boardId)]);

/** Takes the file in as a sync does, and undoes that. */
const storing = (path: string, then: () => unknown) => (data: Buffer) => {
  db.exec('BEGIN');
  try {
    for (const version of [data.subarray(0, data.length >> 1), data, data.subarray(9)])
      queries.files.record(boardId, [{ path, data: version }], 'agent', 1);
    then();
  } finally {
    db.exec('ROLLBACK');
  }
};

const NOTES = '# Notes\n\n- tea\r\n- 内存不足 café\n';
const cron = Buffer.from(JSON.stringify(CRON));

/** What the engine reads in the files that it has synced. */
export const STORED: Record<string, Target> = {
  'stored conversations': {
    shape: 'json',
    seeds: [SESSION],
    cost: 4,
    run: storing('sessions/app_main.jsonl', () =>
      queries.chat.history({ boardId, path: 'sessions/app_main.jsonl', limit: 50 }),
    ),
  },
  'stored text': {
    shape: 'text',
    seeds: [NOTES],
    cost: 4,
    run: storing('memory/MEMORY.md', () => {
      while (queries.search.indexSome());
      return queries.search.query({ text: 'tea notes', limit: 5 });
    }),
  },
  'merged text': {
    shape: 'text',
    seeds: [NOTES],
    cost: 2,
    run: (mine) =>
      mergeFile('a.md', {
        base: mine.subarray(mine.length >> 2),
        mine,
        theirs: Buffer.concat([Buffer.from(NOTES), mine.subarray(9)]),
      }),
  },
  'cron.json in the app': {
    shape: 'json',
    seeds: [CRON],
    cost: 2,
    run: (input) => [
      pauseArrivals(input, cron),
      pauseArrivals(input, input),
      mergeCron({ base: cron, mine: input, theirs: input }),
    ],
  },
  'names for an export': ofText(
    ['memory/a.md\nMemory/A.md\ncon.txt\n../x\na/b/c'],
    (text) => {
      const paths = [...new Set(text.split('\n').map((path) => path.slice(0, 128)))];
      const names = exportNames(paths);
      assert.equal(new Set(names).size, paths.length);
      assert(names.every((name) => !/(^|\/)\.{0,2}(\/|$)|\\/.test(name)));
    },
    { cost: 2 },
  ),
};
