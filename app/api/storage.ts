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
