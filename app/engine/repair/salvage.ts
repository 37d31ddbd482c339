import type { Database, Statement } from 'better-sqlite3';
import { isDamage } from '../store/own-connection.ts';

type Key = number | string;
type Row = [key: Key, ...values: unknown[]];

/** Every key that is text starts with a board's id or a hash, but in a few small tables. */
const HEX_PREFIXES = Array.from({ length: 4096 }, (_, index) => index.toString(16).padStart(3, '0'));
/** How much further each try reaches, past damage. */
const GALLOP = 1.2;

/** Copies each row of a table that can still be reached, on both sides of its bad pages. False if there were any. */
export function salvageTable(from: Database, to: Database, table: string): boolean {
  const columnsIn = (db: Database): string[] =>
    db.prepare<[string], string>('SELECT name FROM pragma_table_info(?)').pluck().all(table);
  const had = columnsIn(from);
  const columns = columnsIn(to).filter((name) => had.includes(name));
  if (columns.length === 0) return false;
  const textKey = to
    .prepare<[string], string>(
      'SELECT c.name FROM pragma_table_list(?) t, pragma_table_info(t.name) c WHERE wr AND pk = 1',
    )
    .pluck()
    .get(table);
  const key = textKey ?? 'rowid';
  const names = columns.map((name) => `"${name}"`).join();
  const select = (where: string): Statement<[Key], Row> =>
    from.prepare<[Key], Row>(`SELECT ${key}, ${names} FROM "${table}" NOT INDEXED WHERE ${where}`).raw();
  const onward = select(`${key} >= ? ORDER BY ${key}`);
  const backward = select(`${key} < ? ORDER BY ${key} DESC`);
  const insert = to.prepare(
    `INSERT OR IGNORE INTO "${table}" (${names}) VALUES (${columns.map(() => '?').join()})`,
  );

  const copy = (rows: typeof onward, start: Key, end?: Key): { last?: Key; isWhole: boolean } => {
    let last: Key | undefined;
    try {
      for (const [at, ...values] of rows.iterate(start)) {
        if (end !== undefined && at < end) break;
        last = at;
        insert.run(values);
      }
      return { last, isWhole: true };
    } catch (error) {
      if (!isDamage(error)) throw error;
      return { last, isWhole: false };
    }
  };

  const first = textKey ? '' : 0;
  let reached: Key = first;
  for (let start: Key | undefined = first; start !== undefined;) {
    const { last, isWhole } = copy(onward, start);
    if (start !== first) copy(backward, start, reached);
    if (isWhole) return start === first;
    // A bad page can also hold keys that are out of order.
    if (last !== undefined && last >= start) reached = start = last;
    start = nextTry(start, reached);
  }
  return false;
}

function nextTry(tried: Key, reached: Key): Key | undefined {
  if (typeof tried === 'string') return HEX_PREFIXES.find((prefix) => prefix > tried);
  const next = Number(reached) + Math.ceil((tried - Number(reached)) * GALLOP) + 1;
  return Number.isSafeInteger(next) ? next : undefined;
}
