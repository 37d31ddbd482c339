import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format } from 'node:util';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { newTarget } from '../../app/engine/updates/target.ts';
import { startPaired } from '../support/engine.ts';
import { findPlanted } from '../support/planted.ts';

const PRIVATE = 'my-private-words';

test('diagnostics say what failed and where, and quote nothing that was worded freely', async () => {
  const { app, board, boardId } = await startPaired({ version: PRIVATE });
  await app.call('fleet.rename', { boardId, name: PRIVATE });
  await app.call('fleet.tag', { boardIds: [boardId], add: [PRIVATE], remove: [] });
  board.log('E', PRIVATE, PRIVATE);
  await expect.poll(() => app.call('logs.query', { search: PRIVATE, level: 'E', limit: 1 })).toHaveLength(1);

  const stack = `    at ${PRIVATE} (bundle.js:12:34)\nBacktrace: 0x42001234:0x3fc90000 ${PRIVATE}`;
  const target = {
    ...newTarget(boardId, { sha256: '', version: '1.2.0' }, 0),
    step: 'failed',
    reason: PRIVATE,
  };
  const db = new Sqlite(join(app.dataFolder, 'fleet.db'));
  db.prepare(`INSERT INTO crashes VALUES (1, ?, 0, 'crash', @text, @text, @text, ?, ?, @text)`).run(
    [boardId, `TypeError: ${PRIVATE}`, stack],
    { text: PRIVATE },
  );
  db.prepare(`INSERT INTO rollouts VALUES (1, @text, 'finished', @text, 0, @text, 0, 'null')`).run({
    text: PRIVATE,
  });
  db.prepare('INSERT INTO rollout_targets VALUES (1, ?, ?)').run(boardId, JSON.stringify(target));
  db.close();
  const posing = `${PRIVATE}\n    at ${join(import.meta.dirname, PRIVATE)}.ts:1:1\n  code: 'PRIVATE'`;
  const fault = Object.assign(new RangeError(posing), { code: 'ENOSPC', path: PRIVATE });
  writeFileSync(
    join(app.dataFolder, 'engine.log'),
    format(`2027-01-01T00:00:00.000Z ${PRIVATE} failed:`, fault),
  );

  const facts = await app.call('data.diagnostics', {});
  expect(facts).toMatchObject({
    app: { engineStarted: true },
    database: { intact: true, keyPlace: 'file', failures: [] },
    boards: [{ id: boardId, status: 'online', version: '(withheld)' }],
    crashes: [{ board: boardId, error: 'TypeError', frames: ['bundle.js:12:34', '0x42001234'] }],
    updates: [{ board: boardId, to: '1.2.0', step: 'failed' }],
    logLines: [{ board: boardId, errors: 1 }],
    engineFaults: [{ at: '2027-01-01T00:00:00.000Z', error: 'RangeError', codes: ['ENOSPC'] }],
  });
  expect(facts.engineFaults[0].frames[0]).toMatch(/^e2e.app-data.diagnostics\.test\.ts:\d+:\d+$/);
  const personal = { words: PRIVATE, folder: app.dataFolder, app: import.meta.dirname, address: board.host };
  expect(findPlanted(personal, { diagnostics: JSON.stringify(facts) })).toEqual([]);
});
