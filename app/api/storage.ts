export const REPAIR_COMMANDS =
  '"mimifleet data repair" sets it aside and saves what it can, pairings included; "mimifleet data restore FILE" goes back to a backup.';

/** What a new database was given of a damaged one. */
export interface Salvaged {
  /** Some of what was stored could not be read. */
  hasGaps: boolean;
  pairings: number;
  fileVersions: number;
  messages: number;
  logLines: number;
}

export type RepairReport = { wasDamaged: false } | ({ wasDamaged: true; keptIn: string } & Salvaged);

/** Changes that were acknowledged, and are gone with the database's write-ahead log. Times are epoch milliseconds. */
export interface Loss {
  foundAt: number;
  /** From the last change that is left to the last that was made, if that is known. */
  span: { from: number; to: number } | null;
}

export const AUDIENCES = ['window', 'cli'] as const;
