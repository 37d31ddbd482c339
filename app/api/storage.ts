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
