import type { Database } from 'better-sqlite3';
import type { Diagnostics, Facts } from '../../api/diagnostics.ts';
import { readHoldings, withDatabase } from '../app-data/database.ts';
import { parsePlace, PLACE_PREFERENCE } from '../secrets/data-key.ts';
import { LATEST_SCHEMA, schemaVersion } from '../store/migrations.ts';
import { isIntact } from '../store/own-connection.ts';
import { preferenceQueries } from '../store/preference-queries.ts';
import type { Target } from '../updates/target.ts';
import { bundleHash, errorClass, time, version } from './allowed.ts';

const MAX_ROWS = 200;
const MAX_FRAMES = 10;
const LATEST_LINES = 50_000;
/** In the script, or in the chip's ranges for code. */
const PLACE = /\bbundle\.js:\d{1,6}:\d{1,6}\b|\b0x4[0-3][0-9a-f]{6}\b/g;

export type DatabaseFacts = Pick<
  Diagnostics,
  'database' | 'holds' | 'crashes' | 'alerts' | 'updates' | 'logLines'
>;

interface CrashRow {
  board: string;
  at: number;
  reason: string;
  cause: number;
  version: string | null;
  hash: string | null;
  summary: string;
  stack: string;
}

/** Each part is read by itself, so that a damaged database still gives those that it can. */
export function readDatabaseFacts(dataFolder: string): DatabaseFacts {
  const failures = new Set<string>();
  function read<Part>(part: (db: Database) => Part): Part | null {
    try {
      return withDatabase(dataFolder, 'read', part);
    } catch (error) {
      failures.add((error as NodeJS.ErrnoException).code ?? 'unknown');
      return null;
    }
  }
  const parts = {
    holds: readHoldings(dataFolder),
    crashes: read(crashes),
    alerts: read(alerts),
    updates: read(updates),
    logLines: read(logLines),
  };
  const database = {
    sqlite: read((db) => db.prepare<[], string>('SELECT sqlite_version()').pluck().get() ?? null),
    schema: read(schemaVersion),
    latestSchema: LATEST_SCHEMA,
    intact: read(isIntact) ?? false,
    keyPlace: read((db) => parsePlace(preferenceQueries(db).get(PLACE_PREFERENCE))?.kind ?? 'unused'),
    failures: [...failures],
  };
  return { database, ...parts };
}

function crashes(db: Database): Facts[] {
  const rows = db.prepare<[], CrashRow>(`
    SELECT board_id AS board, at, reason, dense_rank() OVER (ORDER BY signature) AS cause, version,
           bundle_hash AS hash, summary, stack
    FROM (SELECT * FROM crashes ORDER BY id DESC LIMIT ${MAX_ROWS}) ORDER BY id DESC`);
  return rows.all().map((row) => ({
    board: row.board,
    at: time(row.at),
    reason: row.reason,
    cause: row.cause,
    version: version(row.version),
    bundleHash: bundleHash(row.hash),
    error: errorClass(row.summary),
    frames: (row.stack.match(PLACE) ?? []).slice(0, MAX_FRAMES),
  }));
}

function alerts(db: Database): Facts[] {
  const rows = db.prepare<[], { kind: string; board: string; at: number; endedAt: number | null }>(`
    SELECT kind, board_id AS board, at, ended_at AS endedAt
    FROM alerted_boards JOIN alerts ON id = alert_id ORDER BY id DESC LIMIT ${MAX_ROWS}`);
  return rows.all().map((row) => ({ ...row, at: time(row.at), endedAt: time(row.endedAt) }));
}

function updates(db: Database): Facts[] {
  const rows = db.prepare<[], { rollout: number; state: string; board: string; target: string }>(`
    SELECT id AS rollout, state, board_id AS board, target
    FROM rollout_targets JOIN rollouts ON id = rollout_id ORDER BY id DESC LIMIT ${MAX_ROWS}`);
  return rows.all().map(({ target, ...row }) => {
    const { at, from, to, step, wave, sentBytes, breaks, retried, activated, appWasAway } = JSON.parse(
      target,
    ) as Target;
    const versions = { from: version(from?.version ?? null), to: version(to.version) };
    return {
      ...row,
      at: time(at),
      ...versions,
      step,
      wave,
      sentBytes,
      breaks,
      retried,
      activated,
      appWasAway,
    };
  });
}

function logLines(db: Database): Facts[] {
  const rows = db.prepare<[], Facts>(`
    SELECT board_id AS board, count(*) AS lines, sum(level = 'E') AS errors, sum(level = 'W') AS warnings,
           sum(lost_before) AS lost
    FROM (SELECT * FROM logs ORDER BY id DESC LIMIT ${LATEST_LINES}) GROUP BY board_id`);
  return rows.all();
}
