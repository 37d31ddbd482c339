import type { Holdings } from './app-data.ts';

/** Numbers, words from fixed lists and text of a fixed shape. Nothing that a user, a board or a model words freely. */
export type Facts = Record<string, string | number | boolean | null | string[]>;

/** What a maintainer needs. Times are in ISO form, and a part that could not be read is null. */
export interface Diagnostics {
  app: Facts;
  system: Facts;
  interfaces: Facts[];
  ports: Facts[] | null;
  database: Facts;
  holds: Holdings | null;
  boards: Facts[] | null;
  engineFaults: Facts[];
  crashes: Facts[] | null;
  alerts: Facts[] | null;
  updates: Facts[] | null;
  /** How many of the latest lines each board wrote, by level. */
  logLines: Facts[] | null;
}
