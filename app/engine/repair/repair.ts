import type { Database } from 'better-sqlite3';
import { constants, copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { RepairReport, Salvaged } from '../../api/storage.ts';
import { SCRATCH } from '../app-data/layout.ts';
import { decideSwap, finishSwaps, NEW } from '../app-data/swap.ts';
import { DATABASE_FILE, hiddenDamage, SPARE_FILE, WAL_FILE } from '../store/database-files.ts';
import { ifMissing, replaceFile } from '../disk.ts';
import { recoverFromLoss } from '../store/lost-commits.ts';
import { migrate, refuseNewerSchema } from '../store/migrations.ts';
import { countRows, isDamage, isIntact, withConnection } from '../store/own-connection.ts';
import { prepareQueries } from '../store/queries.ts';
import { Spare } from '../store/spare.ts';
import { storageFault } from '../store/storage-errors.ts';
import { badContents, DERIVED_TABLES, mend } from './mend.ts';
import { salvageTable } from './salvage.ts';

/** Nothing, the header, and the whole first page, which leads to the schema. */
const GRAFTS = [0, 100, 4096];
const PAGE_COUNT_AT = 28;

/**
 * Checks the database, which nothing may have open. A damaged one is set aside as it is, and replaced by all that
 * can be read from it and from the spare. The work is done on copies. Cut short, it has changed nothing, or the
 * next start finishes it.
 */
export async function repairDatabase(dataFolder: string): Promise<RepairReport> {
  const bench = join(dataFolder, SCRATCH, 'repair');
  const clear = (): void => rmSync(bench, { recursive: true, force: true });
  try {
    clear();
    mkdirSync(bench, { recursive: true });
    if (isSound(dataFolder, bench)) return { wasDamaged: false };
    const plan = join(bench, 'plan');
    mkdirSync(join(plan, NEW), { recursive: true });
    const saved = rebuild(dataFolder, bench, join(plan, NEW, DATABASE_FILE));
    const spare = await readFile(join(dataFolder, SPARE_FILE)).catch(ifMissing);
    if (spare) await replaceFile(join(plan, NEW, SPARE_FILE), spare);
    const keptIn = await decideSwap('repair', dataFolder, plan);
    await finishSwaps(dataFolder);
    return { wasDamaged: true, keptIn, ...saved };
  } catch (error) {
    throw storageFault(error, join(dataFolder, DATABASE_FILE)) ?? error;
  } finally {
    clear();
  }
}

function isSound(dataFolder: string, bench: string): boolean {
  if (hiddenDamage(dataFolder)) return false;
  try {
    return withConnection(copyDatabase(dataFolder, bench), (db) => {
      refuseNewerSchema(db);
      if (!isIntact(db)) return false;
      migrate(db);
      prepareQueries(db);
      return badContents(db).length === 0;
    });
  } catch (error) {
    if (isDamage(error)) return false;
    throw error;
  }
}

function rebuild(dataFolder: string, bench: string, path: string): Salvaged {
  withConnection(path, migrate);
  const source = readableCopy(dataFolder, bench, readFileSync(path));
  return withConnection(path, (db) => {
    db.pragma('foreign_keys = OFF');
    const tables = db
      .prepare<[], string>(
        `SELECT name FROM sqlite_schema JOIN pragma_table_list t USING (name)
         WHERE t.type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY sqlite_schema.rowid`,
      )
      .pluck()
      .all()
      .filter((table) => !DERIVED_TABLES.includes(table));
    const count = (rows: string): number => countRows(db, rows);
    return db.transaction(() => {
      const hasAllRows =
        source !== null &&
        withDamaged(source, (from) => tables.map((table) => salvageTable(from, db, table)).every(Boolean));
      const isBehindSpare = new Spare(db, dataFolder).putBack({ isSalvaged: true });
      const hasDropped = mend(db);
      const loss = recoverFromLoss(db, dataFolder, isBehindSpare);
      return {
        hasGaps: !hasAllRows || hasDropped || loss !== null || hiddenDamage(dataFolder) !== null,
        pairings: count('boards WHERE sealed_credential NOT NULL'),
        fileVersions: count('file_versions'),
        messages: count('messages'),
        logLines: count('logs'),
      };
    })();
  });
}

/** A copy whose schema can be read, if need be with the start of a new database, whose layout is the same. */
function readableCopy(dataFolder: string, bench: string, fresh: Buffer): string | null {
  // SQLite then goes by the size of the file.
  fresh.writeUInt32BE(0, PAGE_COUNT_AT);
  for (const bytes of GRAFTS) {
    const path = copyDatabase(dataFolder, bench);
    if (!existsSync(path)) return null;
    writeFileSync(path, fresh.subarray(0, bytes), { flag: 'r+' });
    try {
      withDamaged(path, (db) => {
        refuseNewerSchema(db);
        db.prepare('SELECT id FROM boards');
      });
      return path;
    } catch (error) {
      if (!isDamage(error)) throw error;
    }
  }
  return null;
}

function copyDatabase(dataFolder: string, bench: string): string {
  for (const name of [DATABASE_FILE, WAL_FILE]) {
    if (existsSync(join(dataFolder, name)))
      copyFileSync(join(dataFolder, name), join(bench, name), constants.COPYFILE_FICLONE);
  }
  return join(bench, DATABASE_FILE);
}

function withDamaged<Result>(path: string, work: (db: Database) => Result): Result {
  return withConnection(path, (db) => {
    // With this SQLite passes over a bad part of the schema, and a file that is shorter than its header says.
    db.unsafeMode().pragma('writable_schema = ON');
    db.pragma('cell_size_check = ON');
    return work(db);
  });
}
