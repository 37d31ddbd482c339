import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { SharedCommits } from './shared-commits.ts';

function open() {
  const said = [];
  const db = new Sqlite(':memory:', { verbose: (sql) => said.push(sql) });
  db.exec(`CREATE TABLE parents (n PRIMARY KEY);
    CREATE TABLE rows (n UNIQUE, parent REFERENCES parents DEFERRABLE INITIALLY DEFERRED)`);
  return {
    db,
    commits: new SharedCommits(
      (work) => db.transaction(work)(),
      (error) => error.code,
    ),
    add: (n, parent = null) => db.prepare('INSERT INTO rows VALUES (?, ?)').run(n, parent).changes,
    stored: () => db.prepare('SELECT n FROM rows ORDER BY rowid').pluck().all(),
    commitCount: () => said.filter((sql) => sql === 'COMMIT').length,
  };
}

test('writes that arrive together share commits, and none is answered before its own', async () => {
  const { db, commits, add, stored, commitCount } = open();
  const numbers = Array.from({ length: 500 }, (_, n) => n);
  const wereOpen = await Promise.all(
    numbers.map((n) => commits.run(() => add(n)).then(() => db.inTransaction)),
  );
  expect(stored()).toEqual(numbers);
  expect(wereOpen).not.toContain(true);
  expect(commitCount()).toBeLessThan(100);
});

test.for([
  ['halfway', (add) => add(9) + add(1), 'SQLITE_CONSTRAINT_UNIQUE'],
  ['at its commit', (add) => add(9, 'nobody'), 'SQLITE_CONSTRAINT_FOREIGNKEY'],
])('a query that fails %s leaves nothing, and fails alone', async ([, failing, code]) => {
  const { commits, add, stored } = open();
  const queries = [() => add(1), () => failing(add), () => add(2), stored];
  const outcomes = await Promise.all(queries.map((query) => commits.run(query)));
  expect(outcomes).toEqual([{ result: 1 }, code, { result: 1 }, { result: [1, 2] }]);
});

test('a query that cannot run in a transaction keeps its place in the order', async () => {
  const { db, commits, add, stored } = open();
  const vacuum = () => db.exec('VACUUM') && stored();
  const outcomes = [commits.run(() => add(1)), commits.run(vacuum, true), commits.run(() => add(2))];
  expect(await Promise.all(outcomes)).toEqual([{ result: 1 }, { result: [1] }, { result: 1 }]);
});
